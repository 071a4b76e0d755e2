import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('login')
export class LoginRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') tokenHash!: string;
  @Column('text') personId!: string;
  @Column('timestamptz') expireTime!: Date;
}

@Entity('login_link')
export class LoginLinkRow {
  @PrimaryColumn('text') codeHash!: string;
  @Column('text') personId!: string;
  @Column('timestamptz') expireTime!: Date;
}
