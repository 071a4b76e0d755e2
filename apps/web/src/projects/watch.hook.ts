import type { Place } from '#browser-contracts/board/v1/project';
import { createStore, useStore } from '../design/store.js';
import { useState } from 'react';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { type Call, refresh } from '../api/query-client.js';
import { projects } from '../api/clients.js';
import { pause, useStream } from '../api/stream.hook.js';

/** Time enough for the board to be read again, which then knows better. */
const KEPT_MS = 3000;

const places = createStore<ReadonlyMap<string, Place>>(new Map());

/** Notes where a project's stream says that cards now stand. */
function hearOf(news: Place[]) {
  if (news.length === 0) return;
  places.set(new Map([...places.get(), ...news.map((place) => [place.card, place] as const)]));
  const forget = () =>
    places.set(new Map([...places.get()].filter(([, place]) => !news.includes(place))));
  setTimeout(forget, KEPT_MS);
}

export const usePlaces = () => useStore(places);

/** For what changes with no word from the board, such as the reason that a runner gives. */
export const BACKSTOP_MS = 15_000;

/** Between two readings, so that a busy project does not keep the browser and the board busy. */
const REST_MS = 80;

/** Reads the first change at once, and those that arrive meanwhile together. */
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

/** Any card can change a list, and what another card shows of its family or its queue place. */
const concerning = (cards: Set<string>) => (call: Call) =>
  call.serviceName === CardService.typeName ||
  (typeof call.input === 'object' && cards.has(call.input.card as string));

/** Keeps what is shown of a project up to date. `lost` is the error while it cannot. */
export function useProjectWatch(project: string) {
  const [refresher] = useState(() => new Refresher());
  const [removed, setRemoved] = useState(false);
  const lost = useStream(
    (signal) => projects.watchProject({ project }, { signal }),
    ({ cards, places, projectChanged, removed }, first) => {
      if (removed) setRemoved(true);
      hearOf(places);
      void refresher.note(cards, first || projectChanged);
    },
  );
  return { lost, removed };
}
