import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Spending } from '#contracts/board/v1/card';
import type { Judgement } from '#contracts/board/v1/record';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import type { Shipment } from '#contracts/release/v1/shipment';
import type { Role } from '#identity';
import type {
  Action,
  Assignee,
  Card,
  CardType,
  ParkReason,
  Priority,
  Rollup,
  WipClass,
  WorkflowState,
} from '#workflow';
import type { StoredReceipt } from '../changes/receipt.js';
import { stateColumn } from './json-columns.js';
import type { RoundEntity } from './round.entity.js';

export interface Worktree {
  runner: string;
  /** The job that is to remove it. */
  cleanup?: string;
}

@Entity('cards')
export class CardEntity implements Card {
  @PrimaryColumn('text') key!: string;
  @Column('text') project!: string;
  @Column('integer') number!: number;

  @Column('text') title!: string;
  @Column('text') description!: string;
  @Column('text', { array: true }) criteria!: string[];
  @Column('text') type!: CardType;
  @Column('text') priority!: Priority;
  @Column('jsonb', { nullable: true }) assignee!: Assignee | null;
  @Column('text', { nullable: true }) parent!: string | null;
  @Column('text', { array: true }) dependencies!: string[];
  @Column('text', { array: true }) tags!: string[];
  @Column('boolean') express!: boolean;
  @Column('boolean') preApproved!: boolean;
  @Column('text', { nullable: true }) baseBranch!: string | null;

  @Column('text', { name: 'column_slug' }) column!: string;
  @Column('text') rank!: string;
  @Column('boolean') archived!: boolean;
  @Column('integer') version!: number;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') enteredAt!: Date;
  @Column('timestamptz', { nullable: true }) closedAt!: Date | null;
  /** The card, and the round on it, that filed this one. */
  @Column('text', { nullable: true }) filedFrom!: string | null;
  @Column('uuid', { nullable: true }) filedBy!: string | null;
  @Column('text', { nullable: true }) requestId!: string | null;
  /** The person or key who last created, moved or ran it, until work starts or it is sent back. */
  @Column('text', { nullable: true }) movedBy!: string | null;
  /** Whoever set the card's work going, and is credited in its commits. */
  @Column('text', { nullable: true }) requestedBy!: string | null;

  @Column(stateColumn) state!: WorkflowState;
  @Column('integer') openQuestions!: number;
  /** Counted on the root of a family only. */
  @Column('integer') familyRounds!: number;
  @Column('jsonb', { nullable: true }) pullRequest!: PullRequest | null;
  @Column('jsonb', { nullable: true }) shipment!: Shipment | null;
  @Column('jsonb') receipts!: StoredReceipt[];
  @Column('jsonb') spending!: Spending;
  /** The people who have approved the card's present work. */
  @Column('jsonb') approvals!: Judgement[];
  @Column('jsonb') worktrees!: Worktree[];

  // What the rules last concluded, kept so that lists and other cards' rules need not ask again.
  @Column('text') drawnIn!: string;
  @Column('text') queueOrder!: string;
  @Column('boolean') unmerged!: boolean;
  @Column('text', { nullable: true }) finishedHead!: string | null;
  @Column('jsonb', { nullable: true }) rollup!: Rollup | null;
  @Column('text', { nullable: true }) wipClass!: WipClass | null;
  @Column('text', { nullable: true }) wipPlace!: string | null;
  @Column('text', { nullable: true }) waitingReason!: string | null;
  @Column('text', { nullable: true }) waitingMessage!: string | null;
  @Column('text', { nullable: true }) parkedFor!: ParkReason | null;
  /** The least role of the person who is needed, if one is. */
  @Column('text', { nullable: true }) needs!: Role | null;
  @Column('timestamptz', { nullable: true }) neededAt!: Date | null;
  @Column('text', { array: true }) actions!: Action[];
  @Column('timestamptz', { nullable: true }) lookAgainAt!: Date | null;

  /** Loaded with the card's situation. */
  rounds!: RoundEntity[];

  /** A restored board, or a second installation, can give another card the same key. */
  get uid(): string {
    return this.createdAt.getTime().toString(36);
  }
}
