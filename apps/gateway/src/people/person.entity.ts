import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';

@Entity('person')
export class PersonRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  /** Postgres derives it from the next three. */
  @Column({ type: 'boolean', insert: false, update: false }) admin!: boolean;
  @Column('boolean') adminByHand!: boolean;
  @Column('boolean') adminByGroup!: boolean;
  @Column('boolean') deactivated!: boolean;
  /** The one whom the holder of the encryption key signs in as. */
  @Column('boolean') operator!: boolean;
  /** With the subject, all that the identity provider's people are known by. */
  @Column('text', { nullable: true }) issuer!: string | null;
  @Column('text', { nullable: true }) subject!: string | null;
  /** Of their last login that was not on another's word. With single sign-on, the provider gave it. */
  @Column('timestamptz') signInTime!: Date;
  @Column('jsonb') merged!: { id: string; name: string; mergeTime: string }[];
  @CreateDateColumn({ type: 'timestamptz' }) createTime!: Date;
}
