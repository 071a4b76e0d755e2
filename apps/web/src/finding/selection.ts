import { createStore } from '../design/store.js';
import { focusedCard } from './focus.js';

export const selection = createStore<ReadonlySet<string>>(new Set());

export const select = (keys: string[]) => selection.set(new Set(keys));

export function toggle(key: string) {
  const keys = new Set(selection.get());
  if (!keys.delete(key)) keys.add(key);
  selection.set(keys);
}

/** The cards that a command is meant for: the selected ones, else the focused one. */
export function cardsInHand(): string[] {
  const focused = focusedCard();
  return selection.get().size > 0 || !focused ? [...selection.get()] : [focused];
}
