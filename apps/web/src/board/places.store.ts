import type { Place } from '#browser-contracts/board/v1/project';
import { createStore, useStore } from '../design/store.js';

/** Time enough for the board to be read again, which then knows better. */
const KEPT_MS = 3000;

const places = createStore<ReadonlyMap<string, Place>>(new Map());

/** Notes where a project's stream says that cards now stand. */
export function hearOf(news: Place[]) {
  if (news.length === 0) return;
  places.set(new Map([...places.get(), ...news.map((place) => [place.card, place] as const)]));
  const forget = () =>
    places.set(new Map([...places.get()].filter(([, place]) => !news.includes(place))));
  setTimeout(forget, KEPT_MS);
}

export const usePlaces = () => useStore(places);
