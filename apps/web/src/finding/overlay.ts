import { cardsInHand } from './selection.js';
import { createStore } from './store.js';

/** The palette's lists: all commands, or the choices of one. */
export type Page = 'commands' | 'move' | 'assign' | 'priority' | 'tag';

export const overlay = createStore<{ page: Page; cards: string[] } | 'keys' | undefined>(undefined);

export const openPalette = (page: Page, cards = cardsInHand()) => overlay.set({ page, cards });
export const closeOverlay = () => overlay.set(undefined);
