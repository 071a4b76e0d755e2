import { createHash } from 'node:crypto';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job, Outcome, Progress, Usage } from '#contracts/dispatcher/v1/job';
import { messageColumn } from '#database';

export const JOB_KINDS = ['round', 'check', 'deploy', 'demo', 'cleanup'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** The row stays after the job has ended, which keeps the job from running again. */
@Entity('job')
export class JobEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') owner!: string;
  @Column('text') project!: string;
  @Column('text') card!: string;
  /** Whether the job is in its owner's latest set of wanted jobs. */
  @Column('boolean') listed!: boolean;
  @Column('text') traceparent!: string;
  @Column(messageColumn(Job)) spec!: Job;

  // Copies of the spec's fields that queries need; see `specColumns`.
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
  /** How many of the attempts were ended by a usage limit or a refused sign-in. */
  @Column('integer') limitedAttempts!: number;
  @Column('timestamptz') limitedUntil!: Date | null;
  @Column('text') signInProblem!: string | null;
  @Column('text') runner!: string | null;
  @Column(messageColumn(Progress)) progress!: Progress | null;
  /** What earlier attempts used. The usage in `progress` includes it. */
  @Column(messageColumn(Usage)) lostUsage?: Usage | null;
  @Column(messageColumn(Outcome)) outcome!: Outcome | null;
  /** When the job last joined the queue. */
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
 * A lane holds the queued jobs that have the same requirements. Placement reads only the head of
 * each lane, so a blocked lane costs the same however long it is.
 */
function laneOf({ project, tags, round, requiredRunner, exclusive }: Job, kind: JobKind): string {
  const names = [...new Set(tags.map(({ name }) => name))].sort();
  const needs = JSON.stringify([project, kind, names, round?.program, requiredRunner, exclusive]);
  return createHash('sha256').update(needs).digest('base64url');
}
