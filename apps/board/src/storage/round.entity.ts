import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Round as RoundMessage } from '#contracts/board/v1/card';
import type { Usage } from '#contracts/dispatcher/v1/job';
import type { Phase, Round, RoundCause, RoundKind } from '#workflow';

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
  /** Each that the round reported, the oldest first. */
  @Column('text', { array: true }) forkPoints!: string[];
  @Column('text', { nullable: true }) verdict!: Round['verdict'];
  @Column('text') summary!: string;
  @Column('integer') heard!: number;
  @Column('boolean') waitsForResource!: boolean;
  @Column('timestamptz', { nullable: true }) limitedUntil!: Date | null;
  @Column('timestamptz', { nullable: true }) askedAt!: Date | null;
  @Column('timestamptz', { nullable: true }) silentSince!: Date | null;
  @Column('boolean') settled!: boolean;
  @Column('text', { nullable: true }) runner!: string | null;
  @Column('text', { nullable: true }) session!: string | null;
  @Column('jsonb', { nullable: true }) usage!: Usage | null;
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
