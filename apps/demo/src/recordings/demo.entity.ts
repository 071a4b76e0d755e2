import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { messageColumn } from '#database';

export const UNDER_WAY: DemoRow['state'][] = ['waiting', 'recording'];

/** What became of one finished head. */
@Entity('demos')
export class DemoRow {
  /** Also its job's. */
  @PrimaryColumn('text') id!: string;
  @Column('text') project!: string;
  @Column('text') card!: string;
  @Column('text') commit!: string;
  @Column('text') state!: 'waiting' | 'recording' | 'recorded' | 'failed' | 'skipped' | 'dropped';
  @Column('text') message!: string;
  /** It was skipped for a cause that can pass without a new commit. */
  @Column('boolean') provisional!: boolean;
  /** The UI paths, if it was skipped for changing nothing under them. Other paths undo that. */
  @Column('text', { array: true, nullable: true }) missedPaths!: string[] | null;
  @Column('text') logTail!: string;
  /** Null until the head's files have been looked at, and for good if it is skipped. */
  @Column(messageColumn(Job)) job!: Job | null;
  @Column('timestamptz') createTime!: Date;
}
