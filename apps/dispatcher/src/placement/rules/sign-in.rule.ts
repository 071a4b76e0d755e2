import { offerOf, type Runner } from '../../runners/runner.js';
import type { Candidate } from '../candidates.js';
import { keep, type Rule } from './rule.js';

export const signedIn = (job: Candidate, runners: Runner[]) =>
  keep(runners, (runner) => !offerOf(job, runner)?.needsSignIn);

/** Returns undefined if any of these runners is signed in. */
export function signInSentence(job: Candidate, runners: Runner[]): string | undefined {
  const [first] = runners;
  if (!first || signedIn(job, runners)) return undefined;
  return `On the runner ${first.name}: ${offerOf(job, first)?.signInHint}`;
}

export const signIn: Rule = (job, runners) =>
  signedIn(job, runners) ?? { reason: 'sign_in', message: signInSentence(job, runners) ?? '' };
