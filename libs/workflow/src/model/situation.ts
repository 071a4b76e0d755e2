import type { Card } from './card.js';
import { columnOf, has } from './columns.js';
import type { CardType, Column, Workflow } from './workflow.js';

export interface Relative {
  key: string;
  type: CardType;
  column: string;
  archived: boolean;
  tags: string[];
  baseBranch: string | null;
  /** The card has work that has not reached the base branch. */
  unmerged: boolean;
  /** The head of the card's pull request, while that is open and the work is finished. */
  finishedHead: string | null;
  rollup: Rollup | null;
}

export interface Rollup {
  done: number;
  total: number;
}

export interface Family {
  /** Ordered from the parent upward. */
  ancestors: Relative[];
  children: Relative[];
  /** The dependencies of the card and of its ancestors. */
  dependencies: Relative[];
  /** How many rounds have begun in the family since a person last acted on one of its cards. */
  rounds: number;
}

export interface PullRequestFacts {
  number: number;
  branch: string;
  baseBranch: string;
  state: 'draft' | 'open' | 'merged' | 'closed';
  head: string;
  judgedCommit: string;
  seenCommit: string;
  /** The commit from which Yardmaster made the judged one, when the base was rewritten. */
  remadeFrom?: string;
  checks: 'pending' | 'passed' | 'failed' | 'none';
  conflict: boolean;
  problem?: string;
  /** The problem is a host that a check was refused. */
  hostRefused?: boolean;
  /** Set while the check command has failed on the head: how the base does at the same check. */
  base?: 'pending' | 'failed' | 'passed' | 'mended';
  /** How many of the card's rechecks these facts take into account. */
  seenRechecks?: number;
  /** The head has a check that Yardmaster can run again. */
  canRerun?: boolean;
  /** A sentence saying that the branch was rewritten, which voided the old head's approvals. */
  notice?: string;
}

export interface ShipmentFacts {
  branch: string;
  state: 'waiting' | 'deploying' | 'released' | 'reverted';
  message: string;
  needs?: 'agent' | 'person';
  reworkCommit?: string;
}

export type WipClass = 'stories' | 'epics';

export interface Spent {
  tokens: number;
  costUsd: number;
}

export interface Budgets {
  cardUsd?: number;
  cardTokens?: number;
  projectUsd?: number;
  projectTokens?: number;
  period: 'day' | 'month';
}

export interface Facts {
  /** The card's latest pull request, which may be of an earlier branch. */
  pullRequest?: PullRequestFacts;
  /** The card's latest shipment, which may also be of an earlier branch. */
  shipment?: ShipmentFacts;
  openQuestions: number;
  /** The round that filed this card is still live. */
  filerAtWork: boolean;
  /** The WIP places that other cards hold. They are read only if a limit is set. */
  wipPlaces: Record<WipClass, string[]>;
  /** What the project has spent in this period. It is read only if the project has a budget. */
  projectSpent?: Spent;
  settings: {
    autoMerge: boolean;
    mergeUnchecked: boolean;
    humanReview: boolean;
    stacking: boolean;
    tags: string[];
    /** The backoff after a round with no outcome. It doubles with each such round. */
    retryPauseMs: number;
    /** How long a round keeps its slot while it waits for a person. */
    answerWaitMs: number;
    budgets?: Budgets;
    branchTemplate?: string;
  };
}

/** Everything that a rule may look at. */
export interface Situation {
  workflow: Workflow;
  card: Card;
  family: Family;
  facts: Facts;
  now: Date;
}

export type CardStatus = 'open' | 'done' | 'deferred' | 'archived';

/** A done card stays done in the archive. */
export function statusOf(
  workflow: Workflow,
  { column, archived }: Pick<Relative, 'column' | 'archived'>,
): CardStatus {
  const where = columnOf(workflow, column);
  if (has(where, 'done')) return 'done';
  if (archived) return 'archived';
  return has(where, 'deferred') ? 'deferred' : 'open';
}

export function columnHere({ workflow, card }: Situation): Column {
  return columnOf(workflow, card.column);
}

export function childrenThatAre({ workflow, family }: Situation, status: CardStatus): Relative[] {
  return family.children.filter((child) => statusOf(workflow, child) === status);
}

/** The children that are neither archived nor deferred. */
export function childrenThatCount(situation: Situation): Relative[] {
  return [...childrenThatAre(situation, 'open'), ...childrenThatAre(situation, 'done')];
}

export function isAutoMergeColumn({ workflow, facts }: Situation, column: Column): boolean {
  return facts.settings.autoMerge && workflow.autoMergeColumn === column.slug;
}

/** Counts a parent's leaves. Archived and deferred children are left out, with all below them. */
export function rollupOf({ workflow, family }: Situation): Rollup | null {
  if (family.children.length === 0) return null;
  const sum = { done: 0, total: 0 };
  for (const child of family.children) {
    const status = statusOf(workflow, child);
    if (status === 'archived' || status === 'deferred') continue;
    const leaves = child.rollup?.total ? child.rollup : { done: +(status === 'done'), total: 1 };
    sum.done += leaves.done;
    sum.total += leaves.total;
  }
  return sum;
}
