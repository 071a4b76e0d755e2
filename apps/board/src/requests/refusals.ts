import { Refusal } from '#refusal';
import type { Waiting } from '#workflow';

/** The reasons of gates that depend on the caller. The others depend on the card, and may clear. */
const ABOUT_THE_CALLER = ['intake', 'protected', 'done', 'approver', 'starts_work'];

export function refusalOf({ reason, message }: Waiting): Refusal {
  const code = ABOUT_THE_CALLER.includes(reason) ? 'PERMISSION_DENIED' : 'FAILED_PRECONDITION';
  return new Refusal(code, reason.startsWith('wip') ? 'WIP_LIMIT' : reason.toUpperCase(), message);
}

export const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'INVALID', sentence);
export const overLimit = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
export const forbidden = (sentence: string) => new Refusal('PERMISSION_DENIED', 'CALLER', sentence);
