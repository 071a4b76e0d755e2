import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '#identity';

@Entity('membership')
export class MembershipRow {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('text') personId!: string;
  @Column('text') role!: Role;
}
