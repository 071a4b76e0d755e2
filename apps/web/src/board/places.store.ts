import { useSyncExternalStore } from 'react';
import type { Place } from '#browser-contracts/board/v1/project';

/** Time enough for the board to be read again, which then knows better. */
const KEPT_MS = 3000;

let places: ReadonlyMap<string, Place> = new Map();
const listeners = new Set<() => void>();

function set(entries: [string, Place][]) {
  places = new Map(entries);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Notes where a project's stream says that cards now stand. */
export function hearOf(news: Place[]) {
  if (news.length === 0) return;
  set([...places, ...news.map((place): [string, Place] => [place.card, place])]);
  setTimeout(() => set([...places].filter(([, place]) => !news.includes(place))), KEPT_MS);
}

export const usePlaces = () => useSyncExternalStore(subscribe, () => places);
