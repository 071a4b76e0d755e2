import { afterBaseChange, isUnmerged, pullRequestOf } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { invalid, overLimit, refusalOf } from '../requests/refusals.js';

/** The base that a request asks for. */
export interface Base {
  /** Null to follow the project's. */
  named: string | null;
  /** The branch that this means now. */
  branch: string;
}

const LONGEST_NAME = 255;
/** What git-check-ref-format forbids in a branch's name. */
const NO_BRANCH = /[\s\p{Cc}~^:?*[\\]|\.\.|@\{|\/[/.]|\.lock(\/|$)|^[-/.]|[/.]$|^(@|HEAD)$/u;

export function readBranchName(given: string): string {
  const name = given.trim();
  if (name.length > LONGEST_NAME) {
    throw overLimit(`A branch's name has at most ${LONGEST_NAME} characters.`);
  }
  if (!NO_BRANCH.test(name)) return name;
  throw invalid(`${JSON.stringify(name)} cannot be a branch's name; give one such as release/1.2.`);
}

/** Refuses unless the card can take another base now, and voids what was judged against the old one. */
export async function changeBase(board: BoardTransaction, locked: LockedCard, { branch }: Base) {
  const { card, situation } = locked;
  const refuse = (reason: string, message: string) => refusalOf({ reason, message });
  if (card.rounds.some(({ settled }) => !settled)) {
    throw refuse(
      'running',
      `An agent is at work on ${card.key}; wait for it or press Stop, then change the base branch.`,
    );
  }
  const pullRequest = pullRequestOf(situation);
  if (pullRequest?.state === 'merged') {
    throw refuse(
      'merged',
      `${card.key} has merged into ${pullRequest.baseBranch}; add a card for the other branch.`,
    );
  }
  if (branch === card.state.branch) {
    throw invalid(
      `${branch} is the branch of ${card.key} itself; name the one that it merges into.`,
    );
  }
  const other = await stackedWith(board, locked);
  if (other) {
    throw refuse(
      'stacked',
      `${card.key} is in a stack with ${other}, and a stack has one base branch; let the lower card merge first, or add a card for the other branch.`,
    );
  }
  if (isUnmerged(situation) && pullRequest?.baseBranch !== branch) card.approvals = [];
  card.state = afterBaseChange(situation, branch);
}

/** A card on whose unmerged work this one is built, or one that is built on this one's. */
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
