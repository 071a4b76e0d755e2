import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Receipt } from '#contracts/board/v1/card';
import { EventPullRequest } from '#contracts/board/v1/event';
import type { ChangesRequested, PullRequest } from '#contracts/release/v1/pull_request';
import type { Shipment } from '#contracts/release/v1/shipment';
import {
  afterComment,
  afterNewFacts,
  afterParking,
  checkGates,
  isLive,
  manualMove,
  revisionColumn,
} from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { type LockedCard, SYSTEM } from '../reconcile/locked-card.js';
import { currentVerdicts } from '../snapshots/judgement.js';
import type { EventType } from '../storage/event-types.js';
import {
  type CardSituation,
  pullRequestFactsOf,
  shipmentFactsOf,
} from '../storage/situation-reader.js';

/** Stores on each card what the release service publishes about its pull request and its release. */
@Controller()
export class ReleaseConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly board: BoardService,
  ) {}

  @Consumes(topics.pullRequest)
  onPullRequest(event: Snapshot<PullRequest>): Promise<void> {
    return this.inbox.applyGrouped(event, (tx) =>
      this.board.changeIn(tx, event.message.project, (board) =>
        applyPullRequest(board, event.message),
      ),
    );
  }

  @Consumes(topics.shipment)
  onShipment(event: Snapshot<Shipment>): Promise<void> {
    return this.inbox.apply(event, (tx) =>
      this.board.changeIn(tx, event.message.project, (board) =>
        applyShipment(board, event.message),
      ),
    );
  }
}

async function applyPullRequest(board: BoardTransaction, pullRequest: PullRequest): Promise<void> {
  const locked = await board.load(pullRequest.card);
  const { card, situation } = locked;
  const { state, judgedCommit, notice, changesRequested: review, number } = pullRequest;
  for (const [type, text] of historyEntries(card.pullRequest, pullRequest)) {
    const event = { type, pullRequest: EventPullRequest.create(pullRequest) };
    locked.record(SYSTEM, 'pull_request', text, { event });
  }
  // Optimistic locking: an approver's move approves the commit, so a new commit is a new version.
  if (state === 'open' && judgedCommit !== card.pullRequest?.judgedCommit) card.version += 1;
  if (notice && notice !== card.pullRequest?.notice) locked.record(SYSTEM, 'action', notice);
  const { recheckProblem, seenRechecks } = pullRequest;
  if (recheckProblem && seenRechecks !== card.pullRequest?.seenRechecks) {
    locked.record(SYSTEM, 'action', recheckProblem);
  }
  const reviewed = review && review.id !== card.pullRequest?.changesRequested?.id;
  card.pullRequest = pullRequest;
  situation.facts.pullRequest = pullRequestFactsOf(pullRequest);
  card.state = afterNewFacts(situation);
  if (reviewed && card.unmerged && state !== 'merged') await applyForgeReview(locked, review);
  if (state === 'merged' && !card.receipts.some((each) => each.pullRequest === number)) {
    card.receipts = [...card.receipts, receiptOf(situation, pullRequest)];
  }
  await board.reconcile(locked);
}

async function applyShipment(board: BoardTransaction, shipment: Shipment): Promise<void> {
  const locked = await board.load(shipment.card);
  const { card, situation } = locked;
  const { state, version: release, branch, evidence } = shipment;
  const changed = card.shipment?.branch !== branch || card.shipment.state !== state;
  if (changed && state === 'released') {
    const text = `Released in ${release}.`;
    locked.record(SYSTEM, 'action', text, { event: { type: 'card.released', release } });
  }
  if (changed && state === 'reverted') {
    const text = `The release ${release} was bad, and has been reverted.\n\n${evidence}`;
    locked.record(SYSTEM, 'comment', text, { event: { type: 'card.reverted', release } });
  }
  card.shipment = shipment;
  situation.facts.shipment = shipmentFactsOf(shipment);
  await board.reconcile(locked);
}

function* historyEntries(
  stored: PullRequest | null,
  now: PullRequest,
): Iterable<[EventType, string]> {
  const before = stored?.number === now.number ? stored : undefined;
  const name = `Pull request #${now.number}`;
  const head = now.head.slice(0, 7);
  if (!before) yield ['pull_request.opened', `${name} was opened from ${now.branch}.`];

  const sameResult = before?.head === now.head && before.checksState === now.checksState;
  if (!sameResult && ['passed', 'failed'].includes(now.checksState)) {
    yield ['pull_request.checked', `The checks ${now.checksState} on ${head}.`];
  }
  if (now.conflicts.length > 0 && !before?.conflicts.length) {
    yield ['pull_request.conflicted', `${name} conflicts with ${now.baseBranch}.`];
  }
  if (now.state === before?.state) return;
  if (before?.state === 'closed') yield ['pull_request.opened', `${name} was reopened.`];
  if (now.state === 'closed') yield ['pull_request.closed', `${name} was closed.`];
  if (now.state === 'merged') {
    const commit = (now.mergedCommit ?? now.head).slice(0, 7);
    yield ['pull_request.merged', `${name} merged into ${now.baseBranch} at ${commit}.`];
  }
}

/** Records the checks, verdicts and approvals with which a pull request merged. */
function receiptOf(situation: CardSituation, merged: PullRequest): Receipt {
  const { number, head, judgedCommit, baseBranch } = merged;
  const approvals = situation.card.approvals.filter(({ commit }) => commit === judgedCommit);
  return {
    ...{ pullRequest: number, head, judgedCommit, baseBranch },
    mergedCommit: merged.mergedCommit ?? head,
    mergeTime: situation.now,
    checksState: merged.checksState,
    checks: merged.checks.map(({ name, state }) => ({ name, result: state })),
    verdicts: currentVerdicts(situation).map(({ agent, verdict }) => ({
      name: agent,
      result: verdict ?? '',
    })),
    approvers: [...new Set(approvals.map(({ person }) => person))],
  };
}

/** A forge review that requests changes is a rejection, or a comment while an agent is working. */
async function applyForgeReview(locked: LockedCard, review: ChangesRequested): Promise<void> {
  const { card, situation } = locked;
  const author = { kind: 'person', name: review.author };
  const by = { kind: 'person', approver: false } as const;
  const text = `Requested changes on the pull request:\n\n${review.text}`;
  if (card.rounds.some((round) => isLive(round) && round.kind === 'work')) {
    locked.record(author, 'comment', text, {
      message: locked.setState(afterComment(situation, by)),
    });
    return;
  }

  locked.record(author, 'comment', text);
  const to = revisionColumn(situation.workflow);
  const move = to && { ...manualMove(situation, by, to), rejects: true };
  if (move && !card.archived && !checkGates(situation, move)) return locked.move(move, author);
  // Rejected work must not merge because a gate keeps it from going back.
  card.state = afterParking(situation, `${review.author} requested changes on the pull request`);
}
