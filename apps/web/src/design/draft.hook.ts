import { useSessionStorage } from '@mantine/hooks';
import { useCaller } from '../login/caller.context.js';

/**
 * State for what is being typed, which outlives a closed dialog, another page, a reload and an ended
 * login. Somebody else who signs in here does not get it.
 */
export function useDraft<Value>(name: string, blank: Value) {
  return useSessionStorage({
    key: `yardmaster.draft.${useCaller().id}.${name}`,
    defaultValue: blank,
    getInitialValueInEffect: false,
  });
}
