import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import { Anchor } from '#contracts/review/v1/report';

/** A field that is added to the message later reads as its default on older rows. */
const transformer = { to: (anchor: Anchor) => anchor, from: (json: Anchor) => Anchor.create(json) };

@Entity('report_comments')
export class ReportCommentEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('text') card!: string;
  /** The first comment of the thread to which this one adds. */
  @Column('integer', { nullable: true }) reopens!: number | null;
  @Column('text') authorId!: string;
  @Column('text') author!: string;
  @Column('text') requestId!: string;
  @Column('jsonb', { transformer }) anchor!: Anchor;
  @Column('text') text!: string;
  @Column('text') state!: 'draft' | 'sent' | 'resolved';
  @Column('text', { nullable: true }) reply!: string | null;
  @Column('text', { nullable: true }) replier!: string | null;
}
