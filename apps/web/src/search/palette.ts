import type { ReactNode } from 'react';
import { createStore } from '../design/store.js';
import { targetCards } from './selection.js';

/** The palette lists either all commands, or the choices of one command. */
export type PalettePage = 'commands' | 'move' | 'assign' | 'priority' | 'tag';
type Overlay = { page: PalettePage; cards: string[] } | 'keys';

export const overlay = createStore<Overlay | undefined>(undefined);

/** A dialog that is unmounted while open does not give the focus back by itself. */
let opener: Element | null = null;

export function openOverlay(next: Overlay) {
  if (!overlay.get()) opener = document.activeElement;
  overlay.set(next);
}

export const openPalette = (page: PalettePage, cards = targetCards()) =>
  openOverlay({ page, cards });

export function closeOverlay() {
  overlay.set(undefined);
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

/** A row of the palette. */
export interface PaletteCommand {
  id: string;
  group: string;
  label: string;
  mark?: ReactNode;
  /** The detail is shown under the label. */
  detail?: string;
  /** The aside is shown at the end of the row. */
  aside?: ReactNode;
  /** Set if the command opens another page of the palette, which therefore stays open. */
  staysOpen?: boolean;
  run: () => void;
}

export function matching(commands: PaletteCommand[], query: string) {
  const words = query.toLowerCase().split(/\s+/);
  return commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}
