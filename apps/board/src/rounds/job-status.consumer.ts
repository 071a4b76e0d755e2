import { Controller } from '@nestjs/common';
import { Consumes, Inbox, Outbox, type Snapshot, topics } from '#bus';
import { EventRound } from '#contracts/board/v1/event';
import { Activity, JobState, type JobStatus, Result } from '#contracts/dispatcher/v1/job';
import { afterReport, columnHere, endingOf, type Phase, usedUp } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { type LockedCard, SYSTEM } from '../reconcile/locked-card.js';
import { OWNER } from '../snapshots/wanted-jobs.js';
import type { EventType } from '../storage/event-types.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { addToLedger, spendingOf } from '../storage/ledger.js';
import { noteForkPoint, RoundEntity } from '../storage/round.entity.js';
import { syncRequests } from './agent-requests.js';
import { noteRefusedHosts, outcomeNow } from './refused-hosts.js';
import { countRound } from './round-metrics.js';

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

/** Applies the dispatcher's job statuses to rounds and worktrees. */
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
    if (!round.settled) updateRound(locked, round, status);
    await syncRequests(tx, locked, round, (state === JobState.RUNNING && progress?.requests) || []);
    await recordSpending(board, locked);
    if (!round.settled || !round.startedAt) return;
    const column = columnHere(locked.situation).name;
    const record = { project, card, round: round.toMessage(), column };
    this.outbox.put(tx, topics.round, record, { live: false });
  }
}

function updateRound(locked: LockedCard, round: RoundEntity, status: JobStatus): void {
  const { card, situation } = locked;
  const { progress, outcome, runner } = status;
  const phase = phaseOf(status);
  const rejected = outcome?.result === Result.REJECTED;
  const refusal = noteRefusedHosts(card, round, status);
  const next = afterReport(situation, round, {
    ...status,
    ...progress,
    ...outcomeNow(status, round, situation.environment),
    phase,
    rejected,
  });
  const began = !round.startedAt && next.round.startedAt;
  Object.assign(round, next.round);
  card.state = next.state;

  round.runner = runner ?? round.runner;
  round.session = progress?.session ?? round.session;
  if (round.kind === 'work') {
    noteForkPoint(round, progress?.forkPoint);
    if (runner && card.worktrees.at(-1)?.runner !== runner) {
      card.worktrees = [...card.worktrees.filter((each) => each.runner !== runner), { runner }];
    }
  }

  const record = (type: EventType, text: string, outcome = '', verdict = '') => {
    const event = { type, round: EventRound.create({ ...round, outcome, verdict }) };
    locked.record({ kind: 'agent', name: round.agent }, 'round', text, { event });
  };
  if (began) {
    situation.family.rounds += 1;
    record(
      'round.started',
      `Began round ${round.number}${round.cause === 'fix' ? ', a fix' : ''}.`,
    );
  }
  if (refusal) locked.record({ kind: 'agent', name: round.agent }, 'action', refusal);
  if (next.newBranch) {
    const text = `The repository has a branch ${round.branch} that this card did not make, so the work goes to ${card.state.branch}.`;
    locked.record(SYSTEM, 'action', text);
  }
  if (round.settled && round.startedAt) {
    const text = endingOf(round, card.openQuestions > 0);
    record('round.ended', text, round.phase, round.verdict ?? '');
  }
  if (next.recheck) {
    locked.record(SYSTEM, 'action', 'The fix round changed nothing, so the checks run once more.');
  }
}

function phaseOf({ state, progress, outcome }: JobStatus): Phase {
  if (state === JobState.ENDED) return PHASE_OF_RESULT[outcome?.result ?? Result.UNSPECIFIED];
  if (state === JobState.RUNNING) return PHASE_OF_ACTIVITY[progress?.activity ?? Activity.STARTING];
  return 'queued';
}

function updateWorktree(locked: LockedCard, { id, outcome }: JobStatus): void {
  if (!outcome) return;
  locked.card.worktrees = locked.card.worktrees.filter(({ cleanup }) => cleanup !== id);
  if (outcome.result === Result.FAILED) {
    locked.record(SYSTEM, 'action', `The worktree stays on its runner: ${outcome.summary}`);
  }
}

/** The end of a job can be published twice, so its id is the idempotency key of these entries. */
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

/**
 * Records the rounds' new usage. If it exhausts the project's budget, queued rounds are withdrawn.
 */
async function recordSpending(board: BoardTransaction, { card, situation }: LockedCard) {
  const { tx, project } = board;
  const before = card.spending;
  card.spending = spendingOf(card.rounds);
  await addToLedger(tx, project.key, before, card.spending);

  const spent = situation.facts.projectSpent;
  if (!spent) return;
  const isUsedUp = () => usedUp(spent, project.budgets.projectUsd, project.budgets.projectTokens);
  if (isUsedUp()) return;
  spent.tokens += card.spending.tokens - before.tokens;
  spent.costUsd += card.spending.costUsd - before.costUsd;
  if (!isUsedUp()) return;
  const queued = await tx.findBy(RoundEntity, {
    project: project.key,
    settled: false,
    phase: 'queued',
  });
  board.reconsider(queued.map((round) => round.card));
}
