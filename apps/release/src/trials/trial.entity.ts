import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { Trial } from '#contracts/release/v1/trial';
import { messageColumn, type Migration } from '#database';

@Entity('trials')
export class TrialRow {
  @PrimaryColumn('text') project!: string;
  /** From 1, within the project. Only the latest can be under way. */
  @PrimaryColumn('integer') number!: number;
  @Column(messageColumn(Trial)) trial!: Trial;
  @Column(messageColumn(Job)) job!: Job;
}

export const trialMigration: Migration = {
  name: 'Trials1798740100000',
  sql: `
    CREATE TABLE trials (
      project text NOT NULL,
      number integer NOT NULL,
      trial bytea NOT NULL,
      job bytea NOT NULL,
      PRIMARY KEY (project, number)
    )`,
};
