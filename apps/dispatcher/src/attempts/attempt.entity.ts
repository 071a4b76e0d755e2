import { Column, Entity, PrimaryColumn } from 'typeorm';

/**
 * One runner's try at a job. Its random id is the fencing token that every report carries. Its
 * state changes only under the lock on the job's row.
 */
@Entity('attempt')
export class AttemptEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') job!: string;
  @Column('text') runner!: string;
  /** The account whose usage limit the attempt counts against. */
  @Column('text') account!: string;
  /** A live attempt ends by reporting its outcome, or by losing its job. */
  @Column('text') state!: 'live' | 'reported' | 'lost';
  @Column('timestamptz') renewedAt!: Date;
}
