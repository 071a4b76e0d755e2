import { listingOf } from '../board/listings.js';

// The focused card is the one that holds the document's focus, so Tab and the keys agree.

const focusedSlot = () => document.activeElement?.closest<HTMLElement>('[data-card]') ?? undefined;
const focusedColumn = () => focusedSlot()?.closest<HTMLElement>('[data-column]') ?? undefined;
const slotsIn = (scope?: ParentNode) => [
  ...(scope?.querySelectorAll<HTMLElement>('[data-card]') ?? []),
];

export const focusedCard = () => focusedSlot()?.dataset.card;

/** Where the focused card stands in its column. */
export function focusedPlace() {
  const [card, column] = [focusedCard(), focusedColumn()?.dataset.column];
  if (!card || !column) return undefined;
  const keys = listingOf(card)?.keys ?? [];
  return { card, column, neighbour: (step: number) => keys[keys.indexOf(card) + step] };
}

function focus(slot?: HTMLElement) {
  slot?.querySelector<HTMLElement>('[data-title]')?.focus({ preventScroll: true });
  slot?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** Returns what gives a lost focus back: to this card where it now is, or else to a neighbour. */
export function rememberFocus() {
  const place = focusedPlace();
  const keys = place ? [place.card, place.neighbour(1), place.neighbour(-1)] : [];
  return () => {
    if (document.activeElement !== document.body) return;
    const slots = slotsIn(document);
    focus(keys.flatMap((key) => slots.filter(({ dataset }) => dataset.card === key))[0]);
  };
}

/** Up or down the column, and on into the next lane. */
export function focusAlong(step: number) {
  const slot = focusedSlot();
  if (!slot) return focus(slotsIn(document)[0]);
  const slots = [...document.querySelectorAll<HTMLElement>('[data-column]')]
    .filter(({ dataset }) => dataset.column === focusedColumn()?.dataset.column)
    .flatMap(slotsIn);
  focus(slots[slots.indexOf(slot) + step]);
}

/** To the card at the same height in the next column that has any. */
export function focusAcross(step: number) {
  const [slot, column] = [focusedSlot(), focusedColumn()];
  if (!slot || !column) return focus(slotsIn(document)[0]);
  const columns = [...document.querySelectorAll('[data-column]:has([data-card])')];
  const distance = (other: Element) =>
    Math.abs(other.getBoundingClientRect().top - slot.getBoundingClientRect().top);
  const slots = slotsIn(columns[columns.indexOf(column) + step]);
  focus(slots.sort((a, b) => distance(a) - distance(b))[0]);
}
