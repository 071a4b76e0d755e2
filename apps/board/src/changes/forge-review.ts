import type { ChangesRequested } from '#contracts/release/v1/pull_request';
import {
  afterComment,
  afterParking,
  checkGates,
  columnHere,
  isLive,
  type Move,
  revisionColumn,
} from '#workflow';
import type { LockedCard } from '../reconcile/locked-card.js';

/** A review on the forge that requests changes is a rejection. While an agent works, it is a comment. */
export async function applyForgeReview(
  locked: LockedCard,
  review: ChangesRequested,
): Promise<void> {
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
  const move: Move | undefined = to && {
    from: columnHere(situation),
    to,
    by,
    cause: 'hand',
    rejects: true,
  };
  if (move && !card.archived && !checkGates(situation, move)) await locked.move(move, author);
  // Rejected work must not merge because a gate keeps it from going back.
  else
    card.state = afterParking(situation, `${review.author} requested changes on the pull request`);
}
