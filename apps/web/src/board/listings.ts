import { useEffect, useId } from 'react';
import { createStore } from '../design/store.js';

/** The cards of one column, or of one lane's part of it, that are in sight or a scroll away. */
interface Listing {
  keys: string[];
  /** The column goes on with cards that have not been read yet. */
  more: boolean;
}

/** What the board shows. The document would not tell, since it holds only the cards in sight. */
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
