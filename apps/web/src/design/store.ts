import { useSyncExternalStore } from 'react';

/** Holds a value that components subscribe to, and that other code can read and set at once. */
export function createStore<Value>(value: Value) {
  const listeners = new Set<() => void>();
  const get = () => value;
  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }
  function set(next: Value) {
    if (next === value) return;
    value = next;
    for (const listener of listeners) listener();
  }
  return { get, set, subscribe };
}

export const useStore = <Value>({ subscribe, get }: ReturnType<typeof createStore<Value>>) =>
  useSyncExternalStore(subscribe, get);
