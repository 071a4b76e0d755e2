import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A round that ran and has ended, as the board recorded it. */
@Entity('rounds')
export class RoundEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') card!: string;
  @Column('integer') number!: number;
  @Column('text') agent!: string;
  @Column('text') kind!: string;
  @Column('text') cause!: string;
  @Column('text') phase!: string;
  @Column('text') column!: string;
  @Column('text', { nullable: true }) commit!: string | null;
  /** Set only for a review that has finished. */
  @Column('text', { nullable: true }) verdict!: string | null;
  @Column('text') summary!: string;
  @Column('double precision', { nullable: true }) costUsd!: number | null;
  @Column('timestamptz', { nullable: true }) endTime!: Date | null;
}
