import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '#identity';

@Entity('membership')
export class MembershipRow {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('text') personId!: string;
  /** Postgres derives it: the higher of the next two. */
  @Column({ type: 'text', insert: false, update: false }) role!: Role;
  @Column('text', { nullable: true }) roleByHand!: Role | null;
  @Column('text', { nullable: true }) roleByGroup!: Role | null;
}
