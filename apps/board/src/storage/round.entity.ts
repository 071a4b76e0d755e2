import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Round as RoundMessage } from '#contracts/board/v1/card';
import { RefusedHost, Usage } from '#contracts/dispatcher/v1/job';
import type { Phase, Round, RoundCause, RoundKind } from '#workflow';
import { jsonMessageColumn } from './json-columns.js';

@Entity('rounds')
export class RoundEntity implements Round {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') project!: string;
  @Column('text') card!: string;
  @Column('integer') number!: number;
  @Column('integer', { name: 'stint' }) visit!: number;
  @Column('text') agent!: string;
  @Column('text') program!: string;
  @Column('text') kind!: RoundKind;
  @Column('text') cause!: RoundCause;
  @Column('text') phase!: Phase;
  @Column('text', { nullable: true }) branch!: string | null;
  @Column('text', { nullable: true }) commit!: string | null;
  /** Every fork point that the round reported, the oldest first. */
  @Column('text', { array: true }) forkPoints!: string[];
  @Column('text', { nullable: true }) verdict!: Round['verdict'];
  @Column('text') summary!: string;
  @Column('integer') heard!: number;
  @Column('boolean') waitsForResource!: boolean;
  @Column('timestamptz', { nullable: true }) limitedUntil!: Date | null;
  @Column('text', { nullable: true }) signInProblem!: string | null;
  @Column('timestamptz', { nullable: true }) askedAt!: Date | null;
  @Column('timestamptz', { nullable: true }) silentSince!: Date | null;
  @Column(jsonMessageColumn(RefusedHost)) refusedHosts!: RefusedHost[];
  @Column('boolean') settled!: boolean;
  @Column('text', { nullable: true }) runner!: string | null;
  @Column('text', { nullable: true }) session!: string | null;
  @Column(jsonMessageColumn(Usage)) usage!: Usage | null;
  @Column('timestamptz', { nullable: true }) startedAt!: Date | null;
  @Column('timestamptz', { nullable: true }) endedAt!: Date | null;

  toMessage(): RoundMessage {
    return RoundMessage.create({
      ...this,
      ...this.usage,
      commit: this.commit ?? undefined,
      verdict: this.verdict ?? undefined,
      startTime: this.startedAt ?? undefined,
      endTime: this.endedAt ?? undefined,
    });
  }
}

const MOST_FORK_POINTS = 20;

/**
 * A round keeps each fork point that it reports, since it can report a new one and then fail to
 * push the work that starts there. They are passed to git, so anything but a commit id is dropped.
 */
export function noteForkPoint(round: RoundEntity, reported: string | undefined): void {
  if (!reported || !/^[0-9a-f]{40,64}$/.test(reported)) return;
  round.forkPoints = latestDistinct([...round.forkPoints, reported]);
}

/** The latest fork points that these rounds reported, the oldest first. */
export function forkPointsOf(rounds: RoundEntity[]): string[] {
  return latestDistinct(rounds.flatMap(({ forkPoints }) => forkPoints));
}

function latestDistinct(commits: string[]): string[] {
  return [...new Set(commits.toReversed())].slice(0, MOST_FORK_POINTS).reverse();
}
