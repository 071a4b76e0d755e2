import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { messageColumn } from '#database';

export const IN_PROGRESS: DemoEntity['state'][] = ['waiting', 'recording'];

/** The demo of one finished commit of a card, or the reason why there is none. */
@Entity('demos')
export class DemoEntity {
  /** The recording job has the same id. */
  @PrimaryColumn('text') id!: string;
  @Column('text') project!: string;
  @Column('text') card!: string;
  @Column('text') commit!: string;
  @Column('text') state!: 'waiting' | 'recording' | 'recorded' | 'failed' | 'skipped' | 'dropped';
  @Column('text') message!: string;
  /** Whether the demo was skipped for a cause that can go away without a new commit. */
  @Column('boolean') provisional!: boolean;
  /** The UI paths, if the commit changed nothing under them. New paths retry the demo. */
  @Column('text', { array: true, nullable: true }) missedPaths!: string[] | null;
  @Column('text') logTail!: string;
  /** Null until triage has looked at the commit's files, and null if the demo is skipped. */
  @Column(messageColumn(Job)) job!: Job | null;
  @Column('timestamptz') createTime!: Date;
}
