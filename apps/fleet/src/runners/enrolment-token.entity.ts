import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { EnrolmentToken } from '#contracts/fleet/v1/fleet';

/** A used token is kept, so that whoever tries it again can be told why it fails. */
@Entity('enrolment_token')
export class EnrolmentTokenEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') hash!: string;
  @Column('text', { array: true }) projects!: string[];
  @Column('text', { array: true }) tags!: string[];
  @Column('timestamptz') expireTime!: Date;
  @Column('boolean') reusable!: boolean;
  @Column('integer') uses!: number;
  @Column('boolean') revoked!: boolean;
  /** The id of the admin who made the token. */
  @Column('text', { nullable: true }) creatorId!: string | null;
}

export function tokenOf(row: EnrolmentTokenEntity, token = ''): EnrolmentToken {
  const { id, projects, tags, expireTime, reusable, uses } = row;
  return { id, token, projects, tags, expireTime, reusable, uses };
}
