import { isLive, type Round } from '../model/card.js';
import type { Rule, Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { playbookOfRound } from '../rounds/requirements.js';
import { reviews } from './reviews.rule.js';

/** While a round is live nothing else happens to the card, except that reviewers run side by side. */
export const liveRounds: Rule = (situation) => {
  const live = situation.card.rounds.filter(isLive);
  if (live.length === 0) return undefined;
  const joinable = live.every(({ kind }) => kind === 'review') && !situation.facts.openQuestions;
  const more = joinable ? reviews(situation) : undefined;
  if (more?.kind === 'start') return more;

  // A reviewer that failed is tried again after its pause, however long the others take.
  const times = [
    more?.kind === 'wait' ? more.lookAgainAt : undefined,
    ...live.map((round) => answerDeadline(situation, round)),
  ];
  const [lookAgainAt] = times.filter((time) => !!time).sort((a, b) => +a - +b);
  const waiting = whyWaiting(situation, live);
  return waiting ? { kind: 'wait', waiting, lookAgainAt } : { kind: 'busy', lookAgainAt };
};

/** When a round that waits for a person gives up its slot. */
export function answerDeadline({ facts }: Situation, { askedAt }: Round): Date | undefined {
  return askedAt ? new Date(askedAt.getTime() + facts.settings.answerWaitMs) : undefined;
}

const minuteOf = (time: Date) => `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;

function whyWaiting(situation: Situation, live: Round[]): Waiting | undefined {
  const asker = live.find(({ askedAt }) => askedAt);
  if (asker) return { reason: 'answer', message: `${asker.agent} waits for a person to answer.` };
  const silent = live.find(({ silentSince }) => silentSince);
  if (silent?.silentSince) {
    const message = `${silent.agent} has shown no output since ${minuteOf(silent.silentSince)}, and may be hanging; a person can press Stop, or let it go on.`;
    return { reason: 'silent', message };
  }

  if (!live.every((round) => round.waitsForResource || round.limitedUntil || round.signInProblem)) {
    return undefined;
  }
  const [first] = live as [Round];
  const signInProblem = live.find((round) => round.signInProblem)?.signInProblem;
  if (signInProblem) return { reason: 'sign_in', park: 'sign_in', message: signInProblem };
  if (first.limitedUntil) {
    const message = `The model's usage limit is reached; it goes on at ${minuteOf(first.limitedUntil)}, or on a runner with another account.`;
    return { reason: 'usage_limit', park: 'usage_limit', message };
  }
  const resource = playbookOfRound(situation, first)?.exclusive ?? 'a resource';
  const message = `Waiting for ${resource}, which another round holds until it ends.`;
  return { reason: 'resource', park: 'resource', message };
}
