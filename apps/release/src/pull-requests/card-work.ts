import type { CheckEntity } from '../checks/check.entity.js';
import type { ChangeEntity } from './change.entity.js';
import type { PullRequestEntity } from './pull-request.entity.js';

/** A card's change and its latest pull request, as one reconcile run holds them. */
export interface CardWork {
  change: ChangeEntity;
  pull: PullRequestEntity;
  /** The branch on which the card is to land: its own base branch, or else the project's. */
  trunk: string;
  /** The card's pull requests before this one. */
  earlier: PullRequestEntity[];
  /** The pull request's checks, the latest first. */
  checks: CheckEntity[];
  /** The pull request of the card that it is stacked on. */
  below?: PullRequestEntity;
}
