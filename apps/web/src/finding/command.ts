import type { ReactNode } from 'react';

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
