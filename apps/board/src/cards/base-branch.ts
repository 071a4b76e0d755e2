import { afterBaseChange, isUnmerged, pullRequestOf } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import type { Base } from '../repositories/repositories.service.js';
import { invalid, refusalOf } from '../requests/refusals.js';

/** Changes the card's base if it may change now. That voids the approvals against the old base. */
export async function changeBase(board: BoardTransaction, locked: LockedCard, { branch }: Base) {
  const { card, situation } = locked;
  if (card.rounds.some(({ settled }) => !settled)) {
    const message = `An agent is at work on ${card.key}; wait for it or press Stop, then change the base branch.`;
    throw refusalOf({ reason: 'running', message });
  }
  const pullRequest = pullRequestOf(situation);
  if (pullRequest?.state === 'merged') {
    const message = `${card.key} has merged into ${pullRequest.baseBranch}; add a card for the other branch.`;
    throw refusalOf({ reason: 'merged', message });
  }
  if (branch === card.state.branch) {
    throw invalid(
      `${branch} is the branch of ${card.key} itself; name the one that it merges into.`,
    );
  }
  const other = await stackedWith(board, locked);
  if (other) {
    const message = `${card.key} is in a stack with ${other}, and a stack has one base branch; let the lower card merge first, or add a card for the other branch.`;
    throw refusalOf({ reason: 'stacked', message });
  }
  if (isUnmerged(situation) && pullRequest?.baseBranch !== branch) card.approvals = [];
  card.state = afterBaseChange(situation, branch);
}

/** Finds a card that this one is stacked on, or one that is stacked on this one. */
async function stackedWith({ tx }: BoardTransaction, { card, situation }: LockedCard) {
  const below = situation.family.dependencies.find(({ key }) => key === card.state.stackedOn);
  if (below?.unmerged) return below.key;
  if (!card.unmerged) return undefined;
  const [above] = await tx.query<{ key: string }[]>(
    `SELECT key FROM cards WHERE project = $1 AND course ->> 'stackedOn' = $2 AND NOT archived
      ORDER BY number LIMIT 1`,
    [card.project, card.key],
  );
  return above?.key;
}
