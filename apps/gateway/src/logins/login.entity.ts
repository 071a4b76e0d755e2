import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('login')
export class LoginEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') tokenHash!: string;
  @Column('text') personId!: string;
  @Column('text') device!: string;
  @Column('timestamptz') createTime!: Date;
  @Column('timestamptz') expireTime!: Date;
  @Column('timestamptz', { nullable: true }) lastUseTime!: Date | null;
}

/** A terminal that waits for its code to be confirmed, which turns this row into a login. */
@Entity('device_login')
export class DeviceLoginEntity {
  @PrimaryColumn('text') tokenHash!: string;
  @Column('text') codeHash!: string;
  @Column('text') device!: string;
  @Column('timestamptz') expireTime!: Date;
}

@Entity('login_link')
export class LoginLinkEntity {
  @PrimaryColumn('text') codeHash!: string;
  @Column('text') personId!: string;
  /** The admin who made it for somebody else. */
  @Column('text', { nullable: true }) creatorId!: string | null;
  @Column('timestamptz') expireTime!: Date;
}
