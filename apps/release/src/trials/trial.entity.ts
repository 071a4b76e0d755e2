import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { Trial } from '#contracts/release/v1/trial';
import { messageColumn } from '#database';

@Entity('trials')
export class TrialEntity {
  @PrimaryColumn('text') project!: string;
  /** Counts the project's trials from 1. Only the latest can be under way. */
  @PrimaryColumn('integer') number!: number;
  @Column(messageColumn(Trial)) trial!: Trial;
  @Column(messageColumn(Job)) job!: Job;
  /** Digests of the project's environment, which the job does not carry. */
  @Column('text') environment!: string;
}
