import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Score } from '../record/score.js';

/** Running totals, so that reading one costs the same in a project of any size. */
@Entity('scorecards')
export class ScorecardEntity implements Score {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('text') agent!: string;
  @Column('integer') rounds!: number;
  @Column('integer') judgedCards!: number;
  @Column('integer') firstTimePasses!: number;
  @Column('integer') rejectionsReceived!: number;
  @Column('integer') approvalsGiven!: number;
  @Column('integer') rejectionsGiven!: number;
  @Column('integer') overturnedApprovals!: number;
  @Column('double precision') costUsd!: number;
  @Column('integer') roundsOfUnknownCost!: number;
}
