import { useEffect, useId } from 'react';
import { createStore } from '../design/store.js';

/** The loaded cards of one column, or of one lane's part of it. */
interface Listing {
  keys: string[];
  /** True if the column has further cards that are not loaded yet. */
  more: boolean;
}

/** The cards that the board lists. The DOM cannot tell, because it holds only the visible ones. */
export const listings = createStore<ReadonlyMap<string, Listing>>(new Map());

function setListing(id: string, listing: Listing | undefined) {
  const next = new Map(listings.get());
  if (listing) next.set(id, listing);
  else next.delete(id);
  listings.set(next);
}

export function useListing(cards: { key: string }[], more: boolean) {
  const id = useId();
  const joined = cards.map(({ key }) => key).join(' ');
  useEffect(() => setListing(id, { keys: joined.split(' '), more }), [id, joined, more]);
  useEffect(() => () => setListing(id, undefined), [id]);
}

export const listingOf = (card: string) =>
  [...listings.get().values()].find(({ keys }) => keys.includes(card));
