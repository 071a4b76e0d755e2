import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Job, WantedJobs } from '#contracts/dispatcher/v1/job';

/** Checks have another owner, so that each consumer handles only its own jobs. */
export const OWNER = 'install';

/** A project that has an install command. */
@Entity('installs')
export class InstallEntity {
  @PrimaryColumn('text') project!: string;
  /** A digest of the settings that decide the install's result. */
  @Column('text') settings!: string;
  @Column('text', { array: true }) inputs!: string[];
  @Column('text', { array: true }) tags!: string[];
  /** The settings and the base commit for which no further install is needed. */
  @Column('text', { default: '' }) seenSettings!: string;
  @Column('text', { default: '' }) seenCommit!: string;
  /** The id of the job, until it has ended. */
  @Column('uuid', { nullable: true }) job!: string | null;
}

/** The key stands where a card's would, and is in capitals because every service reads it so. */
export const installKeyOf = (project: string) => `${project}-INSTALL`;

export function wantedInstalls(project: string, jobs: Job[]): WantedJobs {
  return { owner: OWNER, project, card: installKeyOf(project), jobs };
}
