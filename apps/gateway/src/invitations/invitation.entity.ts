import { Column, Entity, JoinColumn, ManyToOne, PrimaryColumn } from 'typeorm';
import type { Role } from '#identity';
import { PersonEntity } from '../people/person.entity.js';

/** The row is deleted when the invitation is accepted or revoked. */
@Entity('invitation')
export class InvitationEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') codeHash!: string;
  @Column('text') project!: string;
  @Column('text') role!: Role;
  @Column('text') inviterId!: string;
  @Column('timestamptz') expireTime!: Date;

  @ManyToOne(() => PersonEntity, { eager: true })
  @JoinColumn({ name: 'inviter_id' })
  inviter!: PersonEntity;
}
