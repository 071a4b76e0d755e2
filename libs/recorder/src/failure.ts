import type { Status } from './result.js';

export interface Place {
  file: string;
  step?: string;
  /** The includes and rows that led here. */
  via?: string;
}

export function sentenceAt(place: Place | undefined, cause: string): string {
  if (!place) return cause;
  const { file, step, via } = place;
  return `${file}${step ? `, ${step}` : ''}${via ? ` (${via})` : ''}: ${cause}`;
}

/** Why a recording did not pass, in a sentence that starts with the file and the step. */
export class Failure extends Error {
  constructor(
    readonly status: Exclude<Status, 'passed'>,
    cause: string,
    readonly place?: Place,
  ) {
    super(sentenceAt(place, cause));
  }
}
