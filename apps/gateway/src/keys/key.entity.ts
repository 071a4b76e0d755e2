import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '#identity';

/** The row goes when the key is revoked. */
@Entity('api_key')
export class KeyRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') tokenHash!: string;
  @Column('text') name!: string;
  /** Null, every project. */
  @Column('text', { nullable: true }) project!: string | null;
  @Column('text') role!: Role;
  @Column('boolean') startsWork!: boolean;
  /** Its rights do not depend on its maker's. */
  @Column('boolean') installation!: boolean;
  /** Whoever was shown its present token. */
  @Column('text') creator!: string;
  @Column('text') creatorId!: string;
  @Column('timestamptz') createTime!: Date;
  @Column('timestamptz', { nullable: true }) expireTime!: Date | null;
  @Column('timestamptz', { nullable: true }) lastUseTime!: Date | null;
}
