import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import type { RefusedHost } from '#contracts/dispatcher/v1/job';

type CheckState = 'queued' | 'running' | 'passed' | 'failed' | 'cancelled';

export const UNDER_WAY: CheckState[] = ['queued', 'running'];

/** One run of the project's check command on one commit. It has the same id as its job. */
export abstract class CheckRun {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') project!: string;
  @Column('text') commit!: string;
  @Column('text') setupCommand!: string;
  @Column('text') command!: string;
  @Column('text') environment!: string;
  @Column('text') hosts!: string;
  @Column('text') state!: CheckState;
  @Column('text') outputTail!: string;
  /** Why a cancelled check could not be run. Unset if it was merely withdrawn. */
  @Column('text', { nullable: true }) problem!: string | null;
  @Column('jsonb') refusedHosts!: RefusedHost[];
  /** It counts as cancelled, because it failed after it was refused a host. */
  @Column('boolean') hostRefused!: boolean;
  @Column('timestamptz', { nullable: true }) startTime!: Date | null;
  @Column('timestamptz', { nullable: true }) endTime!: Date | null;
}

/** A check of a pull request's head. */
@Entity('checks')
export class CheckEntity extends CheckRun {
  @Column('integer') pullRequest!: number;
  @Column('text') card!: string;
  /** Counts the pull request's checks from 1. */
  @Column('integer') ordinal!: number;
  /** It failed under a release that checked no bases, and the board has acted on that already. */
  @Column('boolean', { default: false }) skipsBase?: boolean;
}

export const isUnderWay = ({ state }: CheckRun) => UNDER_WAY.includes(state);

/** Returns a pull request's checks, the latest first. */
export function checksOf(manager: EntityManager, pull: { project: string; number: number }) {
  const where = { project: pull.project, pullRequest: pull.number };
  return manager.find(CheckEntity, { where, order: { ordinal: 'DESC' } });
}

/** A project's settings for checks, copied from the board's events. */
@Entity('check_settings')
export class CheckSettingsEntity {
  @PrimaryColumn('text') project!: string;
  @Column('text') setupCommand!: string;
  /** Empty in a project that has no checks. */
  @Column('text') command!: string;
  /** A digest of the parts of the environment that decide a check's result. */
  @Column('text') environment!: string;
  /** A digest of the rules for hosts. */
  @Column('text') hosts!: string;
}
