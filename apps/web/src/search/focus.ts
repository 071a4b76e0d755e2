import { listingOf } from '../board/listings.js';

// The focused card is the one that holds the document's focus, so that Tab and the shortcuts agree.

const focusedElement = () =>
  document.activeElement?.closest<HTMLElement>('[data-card]') ?? undefined;
const focusedColumn = () => focusedElement()?.closest<HTMLElement>('[data-column]') ?? undefined;
const cardElementsIn = (scope?: ParentNode) => [
  ...(scope?.querySelectorAll<HTMLElement>('[data-card]') ?? []),
];

export const focusedCard = () => focusedElement()?.dataset.card;

/** Returns the focused card, its column and its neighbours. */
export function focusedPlace() {
  const [card, column] = [focusedCard(), focusedColumn()?.dataset.column];
  if (!card || !column) return undefined;
  const keys = listingOf(card)?.keys ?? [];
  return { card, column, neighbour: (step: number) => keys[keys.indexOf(card) + step] };
}

function focus(element?: HTMLElement) {
  element?.querySelector<HTMLElement>('[data-title]')?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** Returns a function that gives a lost focus back to this card, or else to a neighbour. */
export function rememberFocus() {
  const place = focusedPlace();
  const keys = place ? [place.card, place.neighbour(1), place.neighbour(-1)] : [];
  return () => {
    if (document.activeElement !== document.body) return;
    const elements = cardElementsIn(document);
    focus(keys.flatMap((key) => elements.filter(({ dataset }) => dataset.card === key))[0]);
  };
}

/** Moves the focus up or down the column, and on into the next lane. */
export function focusAlong(step: number) {
  const element = focusedElement();
  if (!element) return focus(cardElementsIn(document)[0]);
  const elements = [...document.querySelectorAll<HTMLElement>('[data-column]')]
    .filter(({ dataset }) => dataset.column === focusedColumn()?.dataset.column)
    .flatMap(cardElementsIn);
  focus(elements[elements.indexOf(element) + step]);
}

/** Moves the focus to the card at the same height in the next column that has cards. */
export function focusAcross(step: number) {
  const [element, column] = [focusedElement(), focusedColumn()];
  if (!element || !column) return focus(cardElementsIn(document)[0]);
  const columns = [...document.querySelectorAll('[data-column]:has([data-card])')];
  const distance = (other: Element) =>
    Math.abs(other.getBoundingClientRect().top - element.getBoundingClientRect().top);
  const elements = cardElementsIn(columns[columns.indexOf(column) + step]);
  focus(elements.sort((a, b) => distance(a) - distance(b))[0]);
}
