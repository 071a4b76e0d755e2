import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One runner's try at a job. Its state changes only under the lock on the job's row. */
@Entity('attempt')
export class AttemptRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') job!: string;
  @Column('text') runner!: string;
  /** Whose usage limit it draws on. */
  @Column('text') account!: string;
  /** A live attempt ends by reporting its outcome, or by losing its job. */
  @Column('text') state!: 'live' | 'reported' | 'lost';
  @Column('timestamptz') renewedAt!: Date;
}
