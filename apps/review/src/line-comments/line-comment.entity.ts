import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { LineComment } from '#contracts/review/v1/line_comment';

@Entity('line_comments')
export class LineCommentEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') card!: string;
  @Column('text') authorId!: string;
  @Column('text') author!: string;
  @Column('text') file!: string;
  @Column('integer') line!: number;
  @Column('text') side!: string;
  @Column('text') commit!: string;
  @Column('text') text!: string;
  @Column('text') createRequest!: string;
  @Column('timestamptz') createTime!: Date;
  @Column('text', { nullable: true }) sendRequest!: string | null;
  /** Null for a draft. */
  @Column('timestamptz', { nullable: true }) sendTime!: Date | null;
}

export function messageOf(row: LineCommentEntity): LineComment {
  return { ...row, sendTime: row.sendTime ?? undefined };
}
