import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { Trial } from '#contracts/release/v1/trial';
import { messageColumn } from '#database';

@Entity('trials')
export class TrialEntity {
  @PrimaryColumn('text') project!: string;
  /** From 1, within the project. Only the latest can be under way. */
  @PrimaryColumn('integer') number!: number;
  @Column(messageColumn(Trial)) trial!: Trial;
  @Column(messageColumn(Job)) job!: Job;
}
