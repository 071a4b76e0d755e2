import { GitError } from '#git';
import { ForgeError } from '../forges/forge.js';
import type { Timing } from './timing.js';

/** What goes wrong outside Yardmaster, and is told on the card. */
export type Fault = GitError | ForgeError;

export function keepFault(error: unknown): Fault {
  if (error instanceof GitError || error instanceof ForgeError) return error;
  throw error;
}

/** What only a person can put right is tried at the polls, so that it uses up no rate limit. */
export function pauseAfter(fault: Fault, { pollMs, retryMs }: Timing): number {
  if (fault instanceof GitError || fault.kind === 'down') return retryMs;
  return fault.retryTime ? Math.max(retryMs, fault.retryTime.getTime() - Date.now()) : pollMs;
}
