import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { RequiredTag } from '#contracts/dispatcher/v1/job';

/** The board's latest word on a card's work. */
@Entity('changes')
export class ChangeRow {
  @PrimaryColumn('text') card!: string;
  @Column('text') project!: string;
  @Column('text') title!: string;
  @Column('text', { default: '' }) summary!: string;
  @Column('text') branch!: string;
  @Column('text', { nullable: true }) commit!: string | null;
  @Column('boolean') ready!: boolean;
  @Column('text', { nullable: true }) mergeCommit!: string | null;
  @Column('text') order!: string;
  @Column('jsonb') tags!: RequiredTag[];
  @Column('text', { nullable: true }) stackedOn!: string | null;
  /** It comes from a bad release, and the board knows nothing of it. */
  @Column('boolean', { default: false }) isRevert!: boolean;
  @Column('boolean', { default: false }) hasDemo!: boolean;
  /** Rises with every event about the card or its checks. */
  @Column('integer') revision!: number;
  /** The revision that the published facts take into account. */
  @Column('integer') settledRevision!: number;
}
