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
import { HistoryEntity } from '../conversation/history.entity.js';
import { syncRequests } from '../conversation/requests.js';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { BoardService } from '../deciding/board.service.js';
import { type OpenCard, SYSTEM } from '../deciding/open-card.js';
import { charge } from '../spending/charge.js';
import { noteForkPoint } from './fork-points.js';
import type { RoundEntity } from './round.entity.js';
import { countRound } from './round.metrics.js';
import { OWNER } from './wanted-jobs.js';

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
export class JobStatusController {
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
    const open = await board.open(status.card);
    const round = open.card.rounds.find(({ id }) => id === status.id);
    if (round) await this.applyToRound(board, open, round, status);
    else updateWorktree(open, status);
    await recordNotes(board, open, status);
    await board.settle(open);
  }

  private async applyToRound(
    board: BoardTransaction,
    open: OpenCard,
    round: RoundEntity,
    status: JobStatus,
  ): Promise<void> {
    const { tx } = board;
    const { project, card, state, progress } = status;
    if (!round.settled && state === JobState.ENDED) tx.afterCommit(() => countRound(round));
    updateRound(open, round, status);
    await syncRequests(tx, open, round, (state === JobState.RUNNING && progress?.requests) || []);
    await charge(board, open);
    if (!round.settled || !round.startedAt) return;
    const column = columnHere(open.situation).name;
    const record = { project, card, round: round.toMessage(), column };
    this.outbox.put(tx, topics.round, record, { live: false });
  }
}

function updateRound(open: OpenCard, round: RoundEntity, status: JobStatus): void {
  if (round.settled) return;
  const { card, situation } = open;
  const { progress, outcome, runner, startTime } = status;
  const author = { kind: 'agent', name: round.agent };
  if (startTime && !round.startedAt) {
    situation.family.rounds += 1;
    open.record(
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
    if (round.phase === 'stopped') card.course = afterStop(situation);
    if (outcome?.branchTaken && !pushedCommit(card)) yieldBranch(open, round);
    if (round.phase === 'failed' && outcome?.needsPerson) {
      card.course = afterLastingFailure(situation, outcome.summary);
    }
  }
  if (round.settled && round.startedAt) {
    const ended = EventRound.create({
      ...round,
      outcome: round.phase,
      verdict: round.verdict ?? '',
    });
    open.record(author, 'round', endingOf(round, card.openQuestions > 0), {
      event: { type: 'round.ended', round: ended },
    });
  }
}

/** This is no failure of the agent's, so the next round starts at once. */
function yieldBranch(open: OpenCard, round: RoundEntity): void {
  Object.assign(round, { phase: 'stopped', summary: '' });
  open.card.course = afterBranchTaken(open.situation);
  const news = `The repository has a branch ${round.branch} that this card did not make, so the work goes to ${open.card.course.branch}.`;
  open.record(SYSTEM, 'action', news);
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

function updateWorktree(open: OpenCard, { id, outcome }: JobStatus): void {
  if (!outcome) return;
  open.card.worktrees = open.card.worktrees.filter(({ cleanup }) => cleanup !== id);
  if (outcome.result === Result.FAILED) {
    open.record(SYSTEM, 'action', `The worktree stays on its runner: ${outcome.summary}`);
  }
}

/** The end of a job can be published more than once, so its lines are marked with its id. */
async function recordNotes({ tx }: BoardTransaction, open: OpenCard, { id, outcome }: JobStatus) {
  const saved = outcome?.savedRef && `Saved work that was not pushed as ${outcome.savedRef}.`;
  const notes = [...new Set(outcome?.notes), saved ?? ''].filter((note) => note.trim());
  const requestId = `job ${id}`;
  if (notes.length === 0) return;
  if (await tx.existsBy(HistoryEntity, { card: open.card.key, requestId })) return;
  for (const note of notes) open.record(SYSTEM, 'action', note, { requestId });
}
