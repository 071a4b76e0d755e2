import { useSessionStorage } from '@mantine/hooks';

/** State for what is being typed, which outlives a closed dialog, another page and a reload. */
export function useDraft<Value>(name: string, blank: Value) {
  return useSessionStorage({
    key: `yardmaster.draft.${name}`,
    defaultValue: blank,
    getInitialValueInEffect: false,
  });
}
