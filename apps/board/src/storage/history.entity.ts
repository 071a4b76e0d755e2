import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import { Author, HistoryEntry, Move } from '#contracts/board/v1/card';
import { Reply } from '#contracts/board/v1/round';
import type { EventFacts, HistoryKind } from './event-types.js';
import { jsonMessageColumn } from './json-columns.js';

@Entity('history')
export class HistoryEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) id!: string;
  @Column('text') card!: string;
  @Column(jsonMessageColumn(Author)) author!: Author;
  @Column('text') kind!: HistoryKind;
  @Column('text') text!: string;
  @Column(jsonMessageColumn(Move)) move!: Move | null;
  /** The entry's number among the messages for the card's agents, if it is one of them. */
  @Column('integer', { nullable: true }) message!: number | null;
  @Column(jsonMessageColumn(Reply)) reply!: Reply | null;
  @Column('jsonb', { nullable: true }) event!: EventFacts | null;
  @Column('text', { nullable: true }) requestId!: string | null;
  /** The round that wrote this comment. */
  @Column('uuid', { nullable: true }) round!: string | null;
  @Column('timestamptz') time!: Date;

  toMessage(): HistoryEntry {
    return HistoryEntry.create({ ...this, move: this.move ?? undefined });
  }
}
