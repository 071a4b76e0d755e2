import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '#identity';

/** The row is deleted when the key is revoked. */
@Entity('api_key')
export class KeyEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') tokenHash!: string;
  @Column('text') name!: string;
  /** Null means every project. */
  @Column('text', { nullable: true }) project!: string | null;
  @Column('text') role!: Role;
  @Column('boolean') startsWork!: boolean;
  /** If true, the key belongs to the installation and keeps its rights whatever its maker's are. */
  @Column('boolean') installation!: boolean;
  /** The key's maker: the person who was shown its current token. */
  @Column('text') creator!: string;
  @Column('text') creatorId!: string;
  @Column('timestamptz') createTime!: Date;
  @Column('timestamptz', { nullable: true }) expireTime!: Date | null;
  @Column('timestamptz', { nullable: true }) lastUseTime!: Date | null;
}
