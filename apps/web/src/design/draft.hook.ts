import { readLocalStorageValue, useLocalStorage } from '@mantine/hooks';
import { type SetStateAction, useCallback, useState } from 'react';
import { useCaller } from '../login/caller.context.js';

const PREFIX = 'yardmaster.draft.';

/**
 * State for what is being typed, which outlives a closed dialog, another page, a closed tab and an
 * ended login. Somebody else who signs in here does not get it.
 */
export function useDraft<Value>(name: string, blank: Value) {
  const key = `${PREFIX}${useCaller().id}.${name}`;
  const [defaultValue] = useState(blank);
  const [value, store, discard] = useLocalStorage({
    key,
    defaultValue,
    getInitialValueInEffect: false,
  });
  // The library leaves a function to React, which never calls it once the form has been left.
  const set = useCallback(
    (next: SetStateAction<Value>) =>
      store(next instanceof Function ? next(readLocalStorageValue({ key, defaultValue })) : next),
    [store, key, defaultValue],
  );
  return [value, set, discard] as const;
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
