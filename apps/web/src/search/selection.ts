import { listings } from '../board/listings.js';
import { createStore, useStore } from '../design/store.js';
import { focusedCard } from './focus.js';

export const selection = createStore<ReadonlySet<string>>(new Set());

/** Selected cards that match the filter, but lie below the loaded part of their column. */
const unloaded = createStore<string[]>([]);

export const select = (keys: string[]) => selection.set(new Set(keys));

export function toggle(key: string) {
  const keys = new Set(selection.get());
  if (!keys.delete(key)) keys.add(key);
  selection.set(keys);
}

const listedKeys = () => [...listings.get().values()].flatMap(({ keys }) => keys);

export function selectColumn(keys: string[]) {
  const listed = new Set(listedKeys());
  unloaded.set([...unloaded.get(), ...keys.filter((key) => !listed.has(key))]);
  select([...selection.get(), ...keys]);
}

export const forgetUnloaded = () => unloaded.set([]);

/** A selected card that a filter or a folded column hides is left alone until it shows again. */
function shownSelection() {
  const shown = new Set([...listedKeys(), ...unloaded.get()]);
  return [...selection.get()].filter((key) => shown.has(key));
}

export function useShownSelection() {
  const { size } = useStore(selection);
  useStore(listings);
  useStore(unloaded);
  const keys = shownSelection();
  return { keys, hidden: size - keys.length };
}

/** Returns the cards that a command applies to: the selected ones, or else the focused one. */
export function targetCards(): string[] {
  const focused = focusedCard();
  return selection.get().size > 0 || !focused ? shownSelection() : [focused];
}
