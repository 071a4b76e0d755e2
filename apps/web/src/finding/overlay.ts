import { createStore } from '../design/store.js';
import { cardsInHand } from './selection.js';

/** The palette's lists: all commands, or the choices of one. */
export type Page = 'commands' | 'move' | 'assign' | 'priority' | 'tag';
type Overlay = { page: Page; cards: string[] } | 'keys';

export const overlay = createStore<Overlay | undefined>(undefined);

/** A dialog that is unmounted while open does not give the focus back by itself. */
let opener: Element | null = null;

export function openOverlay(next: Overlay) {
  if (!overlay.get()) opener = document.activeElement;
  overlay.set(next);
}

export const openPalette = (page: Page, cards = cardsInHand()) => openOverlay({ page, cards });

export function closeOverlay() {
  overlay.set(undefined);
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}
