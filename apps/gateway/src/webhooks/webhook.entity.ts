import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('webhook')
export class WebhookEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') project!: string;
  @Column('text') url!: string;
  @Column('text', { array: true }) types!: string[];
  /** The signing secret and the former one are both encrypted. */
  @Column('bytea') secret!: Buffer;
  @Column('bytea', { nullable: true }) formerSecret!: Buffer | null;
  @Column('timestamptz', { nullable: true }) renewTime!: Date | null;
  /** The admin who last named its URL. */
  @Column('text') creator!: string;
  @Column('text', { nullable: true }) creatorId!: string | null;
  @Column('timestamptz') createTime!: Date;
  /** Optimistic locking for edits: it rises when the URL or the types change. */
  @Column('integer') version!: number;
  /** Fencing for workers: it rises with each change by a person, which restarts the worker. */
  @Column('integer') revision!: number;
  /** Every event up to this cursor has been delivered or skipped. */
  @Column('text') cursor!: string;
  /** The cursor of the event that could not be delivered. */
  @Column('text', { nullable: true }) failingEvent!: string | null;
  @Column('integer') failures!: number;
  @Column('text') problem!: string;
  @Column('timestamptz', { nullable: true }) retryTime!: Date | null;
}

export const NOT_FAILING = { failingEvent: null, failures: 0, problem: '', retryTime: null };
