import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('webhook')
export class WebhookRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') project!: string;
  @Column('text') url!: string;
  @Column('text', { array: true }) types!: string[];
  /** Encrypted, as is the one before it. */
  @Column('bytea') secret!: Buffer;
  @Column('bytea', { nullable: true }) formerSecret!: Buffer | null;
  @Column('timestamptz', { nullable: true }) renewTime!: Date | null;
  /** The admin who last named its URL. */
  @Column('text') creator!: string;
  @Column('text', { nullable: true }) creatorId!: string | null;
  @Column('timestamptz') createTime!: Date;
  /** Rises when its URL or its types change. */
  @Column('integer') version!: number;
  /** Rises with each change by a person, after which its follower starts afresh. */
  @Column('integer') revision!: number;
  /** Every event up to here has been delivered, or was not wanted. */
  @Column('text') cursor!: string;
  /** The cursor of the event that could not be delivered. */
  @Column('text', { nullable: true }) failingEvent!: string | null;
  @Column('integer') failures!: number;
  @Column('text') problem!: string;
  @Column('timestamptz', { nullable: true }) retryTime!: Date | null;
}

export const NOT_FAILING = { failingEvent: null, failures: 0, problem: '', retryTime: null };
