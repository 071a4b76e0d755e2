import { isLive, type Phase, type Round, type WorkflowState } from '../model/card.js';
import type { DueRound } from '../model/decision.js';
import { causeIn } from '../model/sentences.js';
import type { Situation } from '../model/situation.js';
import { notGreen, pullRequestOf, pushedCommit, readyPullRequest } from '../model/work.js';
import { afterBranchTaken } from './branch.js';
import { afterLastingFailure, afterStop } from './controls.js';
import { afterRecheck, leftFailureAsItWas } from './recheck.js';

/** Makes a queued round. The card's state must already name the branch that the round will use. */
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
    signInProblem: null,
    askedAt: null,
    usage: null,
    settled: false,
    silentSince: null,
    startedAt: null,
    endedAt: null,
  };
}

/**
 * Updates the state from new pull request facts. The former base is forgotten once the pull request
 * has left it, and green checks reset the count of fix rounds.
 */
export function afterNewFacts(situation: Situation): WorkflowState {
  const { rounds } = situation.card;
  const { formerBase, ...rest } = situation.card.state;
  const state = pullRequestOf(situation)?.baseBranch === formerBase ? situation.card.state : rest;
  const green = readyPullRequest(situation) && !notGreen(situation);
  if (!green) return state;
  return { ...state, greenAfterRound: rounds.at(-1)?.number, fixDespiteBase: undefined };
}

/** The present state of a round's job, as the dispatcher reports it. */
export interface RoundReport {
  /** A live phase until the job has ended. */
  phase: Phase;
  /** The agent finished by rejecting the work. */
  rejected?: boolean;
  /** The round failed, and another try would end the same way until a person acts. */
  needsPerson?: boolean;
  /** That failure followed the refusal of a host. */
  hostRefused?: boolean;
  /** The repository has a branch of the round's name that the card did not make. */
  branchTaken?: boolean;
  summary?: string;
  commit?: string;
  heardMessage?: number;
  usage?: Round['usage'];
  waitsForResource?: boolean;
  limitedUntil?: Date;
  signInProblem?: string;
  silentSince?: Date;
  startTime?: Date;
  endTime?: Date;
}

interface RoundTransition {
  round: Round;
  state: WorkflowState;
  /** The card was given a new branch, because its own was taken. */
  newBranch?: boolean;
  /** The round was a fix that changed nothing, so the checks run once more. */
  recheck?: boolean;
}

/** The state machine of a round: what the round and its card's state are after a report. */
export function afterReport(
  situation: Situation,
  before: Round,
  report: RoundReport,
): RoundTransition {
  const { card, now } = situation;
  if (before.settled) return { round: before, state: card.state };
  const round = withProgress(before, report);
  // A round that the board has stopped stays stopped, even if its agent finished at that moment.
  if (!isLive(before)) return { round, state: card.state };

  round.phase = report.phase;
  if (round.settled) round.endedAt = report.endTime ?? now;
  if (round.kind === 'review' && round.phase === 'finished') {
    round.verdict = report.rejected ? 'reject' : 'approve';
  }
  // An operator stopped it on the runner. Starting another round at once would undo that.
  const state = round.phase === 'stopped' ? afterStop(situation) : card.state;
  const rounds = card.rounds.map((each) => (each.id === round.id ? round : each));
  const after = { ...situation, card: { ...card, state, rounds } };

  if (report.branchTaken && !pushedCommit(after.card)) {
    // The agent is not at fault, so the round counts as stopped and the next one starts at once.
    const stopped: Round = { ...round, phase: 'stopped', summary: '' };
    return { round: stopped, state: afterBranchTaken(after), newBranch: true };
  }
  if (leftFailureAsItWas(situation, round)) {
    return { round, state: afterRecheck(after, { base: false }), recheck: true };
  }
  const lasting = round.phase === 'failed' && report.needsPerson;
  return {
    round,
    state: lasting ? afterLastingFailure(after, round.summary, report.hostRefused) : state,
  };
}

function withProgress(round: Round, report: RoundReport): Round {
  const running = isLive(report) && report.phase !== 'queued';
  return {
    ...round,
    startedAt: round.startedAt ?? report.startTime ?? null,
    heard: Math.max(round.heard, report.heardMessage ?? 0),
    usage: report.usage ?? round.usage,
    waitsForResource: report.waitsForResource ?? false,
    limitedUntil: report.limitedUntil ?? null,
    signInProblem: report.signInProblem ?? null,
    silentSince: (running && report.silentSince) || null,
    settled: !isLive(report),
    summary: report.summary ?? '',
    // A review keeps the commit that it was asked to judge.
    commit: (round.kind === 'work' ? report.commit : undefined) ?? round.commit,
  };
}

/** The history's sentence for a round that has ended. `asked` says that a question is open. */
export function endingOf({ number, phase, verdict, summary }: Round, asked: boolean): string {
  if (verdict === 'approve') return `Approved the work in round ${number}.`;
  if (verdict === 'reject') return `Rejected the work in round ${number}.`;
  if (phase === 'finished') return `Finished round ${number}.`;
  if (phase === 'stopped') return `Was stopped in round ${number}.`;
  if (phase === 'ended' && asked) return `Left round ${number} to wait for the answer.`;
  if (phase === 'ended') return `Left round ${number} without an outcome.`;
  return `Failed in round ${number}: ${causeIn(summary)}.`;
}
