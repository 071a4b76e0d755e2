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

/**
 * An unsaved change of something that is stored, or null. It outlives another page and a reload, but
 * belongs to its tab: in a second tab it would pass for what is stored, or be saved unseen.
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

/** For a command, which has no hooks: the drafts in this browser whose names end so. */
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

// The hook stores a blank for every field that is drawn, and those would fill the storage in time.
for (const [key, json] of Object.entries<string>(localStorage)) {
  const blank = ['""', '[]', 'null', 'false'].includes(json);
  if (blank && key.startsWith(PREFIX)) localStorage.removeItem(key);
}
