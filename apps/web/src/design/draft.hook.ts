import { useLocalStorage } from '@mantine/hooks';
import { useCaller } from '../login/caller.context.js';

const PREFIX = 'yardmaster.draft.';

/**
 * State for what is being typed, which outlives a closed dialog, another page, a closed tab and an
 * ended login. Somebody else who signs in here does not get it.
 */
export function useDraft<Value>(name: string, blank: Value) {
  return useLocalStorage({
    key: `${PREFIX}${useCaller().id}.${name}`,
    defaultValue: blank,
    getInitialValueInEffect: false,
  });
}

export function discardDraftsOf(person: string) {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(`${PREFIX}${person}.`)) localStorage.removeItem(key);
  }
}

// The hook stores a blank for every field that is drawn, and those would fill the storage in time.
for (const [key, json] of Object.entries<string>(localStorage)) {
  const blank = ['""', '[]', 'null', 'false'].includes(json);
  if (blank && key.startsWith(PREFIX)) localStorage.removeItem(key);
}
