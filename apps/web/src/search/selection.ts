import { listings } from '../board/listings.js';
import { createStore, useStore } from '../design/store.js';
import { focusedCard } from './focus.js';

export const selection = createStore<ReadonlySet<string>>(new Set());

/** Selected cards that lie further down their column than it has been read, under this filter. */
const unread = createStore<string[]>([]);

export const select = (keys: string[]) => selection.set(new Set(keys));

export function toggle(key: string) {
  const keys = new Set(selection.get());
  if (!keys.delete(key)) keys.add(key);
  selection.set(keys);
}

const listedKeys = () => [...listings.get().values()].flatMap(({ keys }) => keys);

export function selectColumn(keys: string[]) {
  const listed = new Set(listedKeys());
  unread.set([...unread.get(), ...keys.filter((key) => !listed.has(key))]);
  select([...selection.get(), ...keys]);
}

export const forgetUnread = () => unread.set([]);

/** A selected card that a filter or a folded column hides is left alone until it shows again. */
function shownSelection() {
  const shown = new Set([...listedKeys(), ...unread.get()]);
  return [...selection.get()].filter((key) => shown.has(key));
}

export function useShownSelection() {
  const { size } = useStore(selection);
  useStore(listings);
  useStore(unread);
  const keys = shownSelection();
  return { keys, hidden: size - keys.length };
}

/** The cards that a command is meant for: the selected ones, else the focused one. */
export function cardsInHand(): string[] {
  const focused = focusedCard();
  return selection.get().size > 0 || !focused ? shownSelection() : [focused];
}
