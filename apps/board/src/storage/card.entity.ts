import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Receipt, Spending } from '#contracts/board/v1/card';
import { Judgement } from '#contracts/board/v1/record';
import { PullRequest } from '#contracts/release/v1/pull_request';
import { Shipment } from '#contracts/release/v1/shipment';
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
import { jsonMessageColumn, stateColumn } from './json-columns.js';
import type { RoundEntity } from './round.entity.js';

export interface Worktree {
  runner: string;
  /** The id of the job that removes the worktree. */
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
  /** For optimistic locking: an edit or a move that names an older version is refused. */
  @Column('integer') version!: number;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') enteredAt!: Date;
  @Column('timestamptz', { nullable: true }) closedAt!: Date | null;
  /** The card whose round filed this one. `filedBy` is that round. */
  @Column('text', { nullable: true }) filedFrom!: string | null;
  @Column('uuid', { nullable: true }) filedBy!: string | null;
  @Column('text', { nullable: true }) requestId!: string | null;
  /** The person or key who last created, moved or ran the card. It is cleared when work starts. */
  @Column('text', { nullable: true }) movedBy!: string | null;
  /** Whoever set the card's work going, and is credited in its commits. */
  @Column('text', { nullable: true }) requestedBy!: string | null;

  @Column(stateColumn) state!: WorkflowState;
  @Column('integer') openQuestions!: number;
  /** The family's rounds since a person last acted. Only the root card keeps the count. */
  @Column('integer') familyRounds!: number;
  @Column(jsonMessageColumn(PullRequest)) pullRequest!: PullRequest | null;
  @Column(jsonMessageColumn(Shipment)) shipment!: Shipment | null;
  @Column(jsonMessageColumn(Receipt)) receipts!: Receipt[];
  @Column(jsonMessageColumn(Spending)) spending!: Spending;
  /** The people who have approved the card's present work. */
  @Column(jsonMessageColumn(Judgement)) approvals!: Judgement[];
  @Column('jsonb') worktrees!: Worktree[];

  // The result of the last decision is stored, so that lists and other cards need not decide again.
  /** The column that shows the card: the blocked column while it is parked, else its own. */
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

  /** The rounds are not a column; they are loaded with the card's situation. */
  rounds!: RoundEntity[];

  /**
   * Tells this card from another with the same key, on a restored board or a second installation.
   */
  get uid(): string {
    return this.createdAt.getTime().toString(36);
  }
}
