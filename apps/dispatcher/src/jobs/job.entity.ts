import { createHash } from 'node:crypto';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job, Outcome, Progress, Usage } from '#contracts/dispatcher/v1/job';
import { messageColumn } from '#database';

export const JOB_KINDS = ['round', 'check', 'deploy', 'demo', 'cleanup'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** The row stays when the job has ended, which is what keeps it from running again. */
@Entity('job')
export class JobRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') owner!: string;
  @Column('text') project!: string;
  @Column('text') card!: string;
  /** The owner's latest wanted set names it. */
  @Column('boolean') listed!: boolean;
  @Column('text') traceparent!: string;
  @Column(messageColumn(Job)) spec!: Job;

  // What queries need of the spec; see `specColumns`.
  @Column('text') kind!: JobKind;
  @Column('text') lane!: string;
  @Column('text') sortKey!: string;
  @Column('text') exclusive!: string | null;
  @Column('text') worktree!: string | null;
  @Column('text') requiredRunner!: string | null;
  @Column('boolean') stop!: boolean;
  @Column('integer') lastMessage!: number;

  @Column('text') state!: 'queued' | 'running' | 'ended';
  @Column('boolean') waitsForResource!: boolean;
  @Column('integer') attempts!: number;
  /** Those of its attempts that a usage limit ended. */
  @Column('integer') limitedAttempts!: number;
  @Column('timestamptz') limitedUntil!: Date | null;
  @Column('text') runner!: string | null;
  @Column(messageColumn(Progress)) progress!: Progress | null;
  /** What its earlier attempts used. The usage in `progress` includes it. */
  @Column(messageColumn(Usage)) lostUsage?: Usage | null;
  @Column(messageColumn(Outcome)) outcome!: Outcome | null;
  /** When it last joined the queue. */
  @Column('timestamptz') queueTime!: Date;
  @Column('timestamptz') startTime!: Date | null;
  @Column('timestamptz') endTime!: Date | null;
}

export function specColumns(spec: Job) {
  const kind = JOB_KINDS.find((each) => spec[each]) ?? 'cleanup';
  return {
    spec,
    kind,
    lane: laneOf(spec, kind),
    sortKey: spec.order,
    exclusive: spec.exclusive || null,
    worktree: spec.worktree || null,
    requiredRunner: spec.requiredRunner || null,
    stop: spec.stop,
    lastMessage: spec.lastMessage,
  };
}

/**
 * Jobs that need the same things stand in one lane. Placement looks only at the head of each, so
 * a lane that cannot move costs the same however long it is.
 */
function laneOf({ project, tags, round, requiredRunner, exclusive }: Job, kind: JobKind): string {
  const names = [...new Set(tags.map(({ name }) => name))].sort();
  const needs = JSON.stringify([project, kind, names, round?.program, requiredRunner, exclusive]);
  return createHash('sha256').update(needs).digest('base64url');
}
