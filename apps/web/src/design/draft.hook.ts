import {
  readLocalStorageValue,
  readSessionStorageValue,
  useLocalStorage,
  useSessionStorage,
} from '@mantine/hooks';
import { type SetStateAction, useCallback, useEffect, useState } from 'react';
import { useCaller } from '../api/caller.hook.js';

const PREFIX = 'yardmaster.draft.';

/**
 * Holds text that is being typed. A draft survives a closed dialog, navigation, a closed tab and an
 * ended login. Somebody else who signs in on this browser does not see it.
 */
export function useDraft<Value>(name: string, blank: Value) {
  const key = `${PREFIX}${useCaller().id}.${name}`;
  const [defaultValue] = useState(blank);
  const [value, store, discard] = useLocalStorage({
    key,
    defaultValue,
    getInitialValueInEffect: false,
  });
  // An updater function is applied here. Mantine would hand it to React, which never calls it once
  // the form is unmounted.
  const set = useCallback(
    (next: SetStateAction<Value>) =>
      store(next instanceof Function ? next(readLocalStorageValue({ key, defaultValue })) : next),
    [store, key, defaultValue],
  );
  return [value, set, discard] as const;
}

/**
 * Holds an unsaved change to something that is stored, or null. It survives navigation and a
 * reload, but belongs to one tab: in a second tab it would look like the stored value, or be saved
 * unseen.
 */
export function useTabDraft<Value>(name: string) {
  const key = `${PREFIX}${useCaller().id}.${name}`;
  const [value, store] = useSessionStorage<Value | null>({
    key,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const set = useCallback(
    (next: SetStateAction<Value | null>) =>
      store(
        next instanceof Function
          ? next(readSessionStorageValue<Value | null>({ key, defaultValue: null }))
          : next,
      ),
    [store, key],
  );
  const unsaved = value !== null;
  useEffect(() => {
    if (!unsaved) return undefined;
    const askFirst = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [unsaved]);
  return [value, set] as const;
}

/** Returns the drafts whose names have this ending, for commands, which cannot call hooks. */
export function readDrafts<Value>(ending: string): Value[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX) && key.endsWith(ending))
    .map((key) => readLocalStorageValue({ key }) as Value);
}

export function discardDraftsOf(person: string) {
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage)) {
      if (key.startsWith(`${PREFIX}${person}.`)) storage.removeItem(key);
    }
  }
}

// Remove blank drafts. The hook stores one for every field that is rendered, and in time they would
// fill the storage.
for (const [key, json] of Object.entries<string>(localStorage)) {
  const blank = ['""', '[]', 'null', 'false'].includes(json);
  if (blank && key.startsWith(PREFIX)) localStorage.removeItem(key);
}
