import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import { type Author, HistoryEntry, type Move } from '#contracts/board/v1/card';
import type { Reply } from '#contracts/board/v1/round';
import type { EventFacts } from './event-types.js';

export type HistoryKind =
  | 'created'
  | 'moved'
  | 'edited'
  | 'comment'
  | 'note'
  | 'question'
  | 'answer'
  | 'round'
  | 'action'
  | 'pull_request'
  | 'parked';

@Entity('history')
export class HistoryEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) id!: string;
  @Column('text') card!: string;
  @Column('jsonb') author!: Author;
  @Column('text') kind!: HistoryKind;
  @Column('text') text!: string;
  @Column('jsonb', { nullable: true }) move!: Move | null;
  /** Its number among the messages for the card's agents, if it was one. */
  @Column('integer', { nullable: true }) message!: number | null;
  @Column('jsonb', { nullable: true }) reply!: Reply | null;
  @Column('jsonb', { nullable: true }) event!: EventFacts | null;
  @Column('text', { nullable: true }) requestId!: string | null;
  /** The round that wrote this comment. */
  @Column('uuid', { nullable: true }) round!: string | null;
  @Column('timestamptz') time!: Date;

  toMessage(): HistoryEntry {
    return HistoryEntry.create({ ...this, move: this.move ?? undefined });
  }
}
