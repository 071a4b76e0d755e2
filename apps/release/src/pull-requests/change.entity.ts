import { Column, Entity, PrimaryColumn } from 'typeorm';
import { RequiredTag } from '#contracts/dispatcher/v1/job';

/** Gives a field its default if the message gained that field after the row was written. */
const wholeTags = {
  to: (tags: RequiredTag[]) => tags,
  from: (tags: Partial<RequiredTag>[]) => tags.map((tag) => RequiredTag.create(tag)),
};

/** The latest snapshot of a card's work from the board. */
@Entity('changes')
export class ChangeEntity {
  @PrimaryColumn('text') card!: string;
  @Column('text') project!: string;
  /** Empty for a revert. */
  @Column('text', { default: '' }) cardUid!: string;
  @Column('text') title!: string;
  @Column('text', { default: '' }) summary!: string;
  @Column('text') branch!: string;
  @Column('text', { nullable: true }) commit!: string | null;
  @Column('boolean') ready!: boolean;
  @Column('boolean', { default: false }) archived!: boolean;
  @Column('text', { nullable: true }) mergeCommit!: string | null;
  @Column('integer', { default: 0 }) rechecks!: number;
  @Column('boolean', { default: false }) recheckBase!: boolean;
  @Column('text') order!: string;
  @Column('jsonb', { transformer: wholeTags }) tags!: RequiredTag[];
  @Column('text', { nullable: true }) stackedOn!: string | null;
  /** Set if the card has a base branch of its own. */
  @Column('text', { nullable: true }) baseBranch!: string | null;
  @Column('text', { array: true, default: [] }) forkPoints!: string[];
  /** Empty unless the project has a template for messages. */
  @Column('text', { default: '' }) subject!: string;
  @Column('text', { array: true, default: [] }) trailers!: string[];
  /** The change reverts a bad release, and the board has no card for it. */
  @Column('boolean', { default: false }) isRevert!: boolean;
  @Column('boolean', { default: false }) hasDemo!: boolean;
  /** The trace context of the event that brought this snapshot. */
  @Column('text', { default: '' }) traceparent?: string;
  /** Rises with every event about the card or its checks. */
  @Column('integer') revision!: number;
  /** The latest revision that has been reconciled and published. */
  @Column('integer') settledRevision!: number;
}

/** Puts a card's spans in the trace of its change, whatever woke the reconciler. */
export function spanOf({ card, traceparent = '' }: ChangeEntity) {
  const attributes = { 'yardmaster.service': 'release', 'yardmaster.card': card };
  return { parent: traceparent, attributes };
}
