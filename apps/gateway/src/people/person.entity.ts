import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';

@Entity('person')
export class PersonEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  /** A generated column: an admin by hand or by group, and not deactivated. */
  @Column({ type: 'boolean', insert: false, update: false }) admin!: boolean;
  @Column('boolean') adminByHand!: boolean;
  @Column('boolean') adminByGroup!: boolean;
  @Column('boolean') deactivated!: boolean;
  /** True for the person whom the holder of the encryption key signs in as. */
  @Column('boolean') operator!: boolean;
  /** The issuer and the subject together identify the person's account at the identity provider. */
  @Column('text', { nullable: true }) issuer!: string | null;
  @Column('text', { nullable: true }) subject!: string | null;
  /** When the person last signed in. Confirming a terminal's login does not count. */
  @Column('timestamptz') signInTime!: Date;
  @Column('jsonb') merged!: { id: string; name: string; mergeTime: string }[];
  @CreateDateColumn({ type: 'timestamptz' }) createTime!: Date;
}
