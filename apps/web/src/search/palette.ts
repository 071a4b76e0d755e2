import { createStore } from '../design/store.js';
import { cardsInHand } from './selection.js';
import type { ReactNode } from 'react';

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

/** A row of the palette. */
export interface Command {
  id: string;
  group: string;
  label: string;
  mark?: ReactNode;
  /** Under the label. */
  detail?: string;
  /** At the row's end. */
  aside?: ReactNode;
  /** It leads to another list of the palette, which therefore stays open. */
  staysOpen?: boolean;
  run: () => void;
}

export function matching(commands: Command[], query: string) {
  const words = query.toLowerCase().split(/\s+/);
  return commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}
