import type { CheckRow } from '../checks/check.entity.js';
import type { ChangeRow } from './change.entity.js';
import type { PullRequestRow } from './pull-request.entity.js';

/** A card's change and its latest pull request, as one pass of the reconciler holds them. */
export interface Work {
  change: ChangeRow;
  pull: PullRequestRow;
  /** The branch on which the card is to land: its own base branch, or else the project's. */
  trunk: string;
  /** The card's pull requests before this one. */
  earlier: PullRequestRow[];
  /** The pull request's, the latest first. */
  checks: CheckRow[];
  /** The pull request of the card that it is stacked on. */
  below?: PullRequestRow;
}
