import { Controller } from '@nestjs/common';
import { Consumes, Inbox, Outbox, type Snapshot, topics } from '#bus';
import { EventRound } from '#contracts/board/v1/event';
import { Activity, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import {
  afterBranchTaken,
  afterLastingFailure,
  afterStop,
  causeIn,
  columnHere,
  isLive,
  type Phase,
  pushedCommit,
} from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { type LockedCard, SYSTEM } from '../reconcile/locked-card.js';
import { OWNER } from '../snapshots/wanted-jobs.js';
import { HistoryEntity } from '../storage/history.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';
import { syncRequests } from './agent-requests.js';
import { noteForkPoint } from './fork-points.js';
import { countRound } from './round-metrics.js';
import { recordSpending } from './spending.js';

const PHASE_OF_ACTIVITY: Record<Activity, Phase> = {
  [Activity.UNSPECIFIED]: 'starting',
  [Activity.STARTING]: 'starting',
  [Activity.RUNNING]: 'running',
  [Activity.WAITING]: 'waiting',
  [Activity.BACKGROUND]: 'background',
};

const PHASE_OF_RESULT: Record<Result, Phase> = {
  [Result.UNSPECIFIED]: 'failed',
  [Result.SUCCEEDED]: 'finished',
  [Result.REJECTED]: 'finished',
  [Result.NO_OUTCOME]: 'ended',
  [Result.FAILED]: 'failed',
  [Result.STOPPED]: 'stopped',
  [Result.LIMITED]: 'failed',
};

/** Brings what the dispatcher says of a job onto its round or worktree. */
@Controller()
export class JobStatusConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly outbox: Outbox,
    private readonly board: BoardService,
  ) {}

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>): Promise<void> {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.applyGrouped(event, (tx) =>
      this.board.changeIn(tx, status.project, (board) => this.apply(board, status)),
    );
  }

  private async apply(board: BoardTransaction, status: JobStatus): Promise<void> {
    const locked = await board.load(status.card);
    const round = locked.card.rounds.find(({ id }) => id === status.id);
    if (round) await this.applyToRound(board, locked, round, status);
    else updateWorktree(locked, status);
    await recordNotes(board, locked, status);
    await board.reconcile(locked);
  }

  private async applyToRound(
    board: BoardTransaction,
    locked: LockedCard,
    round: RoundEntity,
    status: JobStatus,
  ): Promise<void> {
    const { tx } = board;
    const { project, card, state, progress } = status;
    if (!round.settled && state === JobState.ENDED) tx.afterCommit(() => countRound(round));
    updateRound(locked, round, status);
    await syncRequests(tx, locked, round, (state === JobState.RUNNING && progress?.requests) || []);
    await recordSpending(board, locked);
    if (!round.settled || !round.startedAt) return;
    const column = columnHere(locked.situation).name;
    const record = { project, card, round: round.toMessage(), column };
    this.outbox.put(tx, topics.round, record, { live: false });
  }
}

function updateRound(locked: LockedCard, round: RoundEntity, status: JobStatus): void {
  if (round.settled) return;
  const { card, situation } = locked;
  const { progress, outcome, runner, startTime } = status;
  const author = { kind: 'agent', name: round.agent };
  if (startTime && !round.startedAt) {
    situation.family.rounds += 1;
    locked.record(
      author,
      'round',
      `Began round ${round.number}${round.cause === 'fix' ? ', a fix' : ''}.`,
      { event: { type: 'round.started', round: EventRound.create({ ...round, verdict: '' }) } },
    );
  }
  round.startedAt ??= startTime ?? null;
  round.runner = runner ?? round.runner;
  round.heard = Math.max(round.heard, progress?.heardMessage ?? 0);
  round.session = progress?.session ?? round.session;
  round.usage = progress?.usage ?? round.usage;
  round.waitsForResource = status.waitsForResource;
  round.limitedUntil = status.limitedUntil ?? null;
  round.silentSince = (status.state === JobState.RUNNING && progress?.silentSince) || null;
  round.settled = status.state === JobState.ENDED;
  round.summary = outcome?.summary ?? '';
  if (round.kind === 'work') {
    round.commit = progress?.commit ?? round.commit;
    noteForkPoint(round, progress?.forkPoint);
    if (runner && card.worktrees.at(-1)?.runner !== runner) {
      card.worktrees = [...card.worktrees.filter((each) => each.runner !== runner), { runner }];
    }
  }

  // What the board has stopped stays stopped, even if the agent finished at that very moment.
  if (isLive(round)) {
    round.phase = phaseOf(status);
    if (round.settled) round.endedAt = status.endTime ?? situation.now;
    if (round.kind === 'review' && round.phase === 'finished') {
      round.verdict = outcome?.result === Result.SUCCEEDED ? 'approve' : 'reject';
    }
    // An operator ended it on the runner. Another round at once would undo that.
    if (round.phase === 'stopped') card.state = afterStop(situation);
    if (outcome?.branchTaken && !pushedCommit(card)) useNewBranch(locked, round);
    if (round.phase === 'failed' && outcome?.needsPerson) {
      card.state = afterLastingFailure(situation, outcome.summary);
    }
  }
  if (round.settled && round.startedAt) {
    const ended = EventRound.create({
      ...round,
      outcome: round.phase,
      verdict: round.verdict ?? '',
    });
    locked.record(author, 'round', endingOf(round, card.openQuestions > 0), {
      event: { type: 'round.ended', round: ended },
    });
  }
}

/** This is no failure of the agent's, so the next round starts at once. */
function useNewBranch(locked: LockedCard, round: RoundEntity): void {
  Object.assign(round, { phase: 'stopped', summary: '' });
  locked.card.state = afterBranchTaken(locked.situation);
  const news = `The repository has a branch ${round.branch} that this card did not make, so the work goes to ${locked.card.state.branch}.`;
  locked.record(SYSTEM, 'action', news);
}

function phaseOf({ state, progress, outcome }: JobStatus): Phase {
  if (state === JobState.ENDED) return PHASE_OF_RESULT[outcome?.result ?? Result.UNSPECIFIED];
  if (state === JobState.RUNNING) return PHASE_OF_ACTIVITY[progress?.activity ?? Activity.STARTING];
  return 'queued';
}

function endingOf({ number, phase, verdict, summary }: RoundEntity, asked: boolean): string {
  if (verdict)
    return `${verdict === 'approve' ? 'Approved' : 'Rejected'} the work in round ${number}.`;
  if (phase === 'finished') return `Finished round ${number}.`;
  if (phase === 'stopped') return `Was stopped in round ${number}.`;
  if (phase === 'ended' && asked) return `Left round ${number} to wait for the answer.`;
  if (phase === 'ended') return `Left round ${number} without an outcome.`;
  return `Failed in round ${number}: ${causeIn(summary)}.`;
}

function updateWorktree(locked: LockedCard, { id, outcome }: JobStatus): void {
  if (!outcome) return;
  locked.card.worktrees = locked.card.worktrees.filter(({ cleanup }) => cleanup !== id);
  if (outcome.result === Result.FAILED) {
    locked.record(SYSTEM, 'action', `The worktree stays on its runner: ${outcome.summary}`);
  }
}

/** The end of a job can be published more than once, so its lines are marked with its id. */
async function recordNotes(
  { tx }: BoardTransaction,
  locked: LockedCard,
  { id, outcome }: JobStatus,
) {
  const saved = outcome?.savedRef && `Saved work that was not pushed as ${outcome.savedRef}.`;
  const notes = [...new Set(outcome?.notes), saved ?? ''].filter((note) => note.trim());
  const requestId = `job ${id}`;
  if (notes.length === 0) return;
  if (await tx.existsBy(HistoryEntity, { card: locked.card.key, requestId })) return;
  for (const note of notes) locked.record(SYSTEM, 'action', note, { requestId });
}
