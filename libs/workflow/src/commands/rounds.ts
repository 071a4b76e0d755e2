import type { Round, WorkflowState } from '../model/card.js';
import type { DueRound } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { notGreen, pullRequestOf, readyPullRequest } from '../model/work.js';

/** For a situation in which the card is on the branch that the round will use. */
export function newRound(
  situation: Situation,
  { agent, kind, cause }: DueRound,
  id: string,
): Round {
  const { rounds, state } = situation.card;
  return {
    id,
    number: (rounds.at(-1)?.number ?? 0) + 1,
    visit: state.visit,
    agent,
    kind,
    cause,
    phase: 'queued',
    branch: state.branch ?? null,
    commit: kind === 'review' ? (pullRequestOf(situation)?.judgedCommit ?? null) : null,
    verdict: null,
    summary: '',
    heard: 0,
    waitsForResource: false,
    limitedUntil: null,
    askedAt: null,
    usage: null,
    settled: false,
    silentSince: null,
    startedAt: null,
    endedAt: null,
  };
}

/**
 * Notes that the pull request has left its former base, and that the card is green, so that the fix
 * rounds so far no longer count toward their limit.
 */
export function afterNewFacts(situation: Situation): WorkflowState {
  const { rounds } = situation.card;
  const { formerBase, ...rest } = situation.card.state;
  const state = pullRequestOf(situation)?.baseBranch === formerBase ? situation.card.state : rest;
  const green = readyPullRequest(situation) && !notGreen(situation);
  return green ? { ...state, greenAfterRound: rounds.at(-1)?.number } : state;
}
