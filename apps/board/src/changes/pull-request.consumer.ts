import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import { EventPullRequest } from '#contracts/board/v1/event';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import { afterNewFacts } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { SYSTEM } from '../reconcile/locked-card.js';
import type { EventType } from '../storage/event-types.js';
import { pullRequestFactsOf } from '../storage/facts.js';
import { applyForgeReview } from './forge-review.js';
import { receiptOf } from './receipt.js';

/** Takes in what the release service knows of a card's pull request. */
@Controller()
export class PullRequestConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly board: BoardService,
  ) {}

  @Consumes(topics.pullRequest)
  onPullRequest(event: Snapshot<PullRequest>): Promise<void> {
    const pullRequest = event.message;
    return this.inbox.applyGrouped(event, (tx) =>
      this.board.changeIn(tx, pullRequest.project, async (board) => {
        const locked = await board.load(pullRequest.card);
        const { card, situation } = locked;
        for (const [type, line] of historyLines(card.pullRequest, pullRequest)) {
          const event = { type, pullRequest: EventPullRequest.create(pullRequest) };
          locked.record(SYSTEM, 'pull_request', line, { event });
        }
        // An approver's move approves the commit, so it must not pass for the card that they saw.
        const { state, judgedCommit } = pullRequest;
        if (state === 'open' && judgedCommit !== card.pullRequest?.judgedCommit) card.version += 1;
        const { notice } = pullRequest;
        if (notice && notice !== card.pullRequest?.notice) locked.record(SYSTEM, 'action', notice);
        const { changesRequested: review, number } = pullRequest;
        const reviewed = review && review.id !== card.pullRequest?.changesRequested?.id;
        card.pullRequest = pullRequest;
        situation.facts.pullRequest = pullRequestFactsOf(pullRequest);
        card.state = afterNewFacts(situation);
        if (reviewed && card.unmerged && state !== 'merged') await applyForgeReview(locked, review);
        if (state === 'merged' && !card.receipts.some((each) => each.pullRequest === number)) {
          card.receipts = [...card.receipts, receiptOf(situation, pullRequest)];
        }
        await board.reconcile(locked);
      }),
    );
  }
}

function* historyLines(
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
