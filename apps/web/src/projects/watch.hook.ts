import { useState } from 'react';
import { CardService } from '#browser-contracts/board/v1/card_service';
import type { Place } from '#browser-contracts/board/v1/project';
import { projects } from '../api/clients.js';
import { type Call, refresh } from '../api/query-client.js';
import { pause, useStream } from '../api/stream.hook.js';
import { createStore, useStore } from '../design/store.js';

/** A streamed place is kept this long, which is enough for the board to be refetched. */
const KEPT_MS = 3000;

const places = createStore<ReadonlyMap<string, Place>>(new Map());

/** Records the columns and ranks that a project's stream has reported for cards. */
function recordPlaces(updates: Place[]) {
  if (updates.length === 0) return;
  places.set(new Map([...places.get(), ...updates.map((place) => [place.card, place] as const)]));
  const forget = () =>
    places.set(new Map([...places.get()].filter(([, place]) => !updates.includes(place))));
  setTimeout(forget, KEPT_MS);
}

export const useStreamedPlaces = () => useStore(places);

/**
 * The pause between two refetches keeps a busy project from overloading the browser and the board.
 */
const REST_MS = 80;

/**
 * Refetches at once for the first change, and then once for all the changes that arrived meanwhile.
 */
class Refresher {
  #cards = new Set<string>();
  #everything = false;
  #busy = false;

  async note(cards: string[], everything: boolean) {
    for (const card of cards) this.#cards.add(card);
    this.#everything ||= everything;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#everything || this.#cards.size > 0) {
      const matches = this.#everything ? undefined : concerning(this.#cards);
      this.#cards = new Set();
      this.#everything = false;
      await refresh(matches);
      await pause(REST_MS);
    }
    this.#busy = false;
  }
}

/** Any card can change a list, or another card's family or queue place, so all those match. */
const concerning = (cards: Set<string>) => (call: Call) =>
  call.serviceName === CardService.typeName ||
  (typeof call.input === 'object' && cards.has(call.input.card as string));

/** Keeps a project's queries up to date. `lost` is the stream's error while it is disconnected. */
export function useProjectWatch(project: string) {
  const [refresher] = useState(() => new Refresher());
  const [removed, setRemoved] = useState(false);
  const lost = useStream(
    (signal) => projects.watchProject({ project }, { signal }),
    ({ cards, places, projectChanged, removed }, first) => {
      if (removed) setRemoved(true);
      recordPlaces(places);
      void refresher.note(cards, first || projectChanged);
    },
  );
  return { lost, removed };
}
