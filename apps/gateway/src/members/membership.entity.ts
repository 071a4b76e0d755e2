import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '#identity';

@Entity('membership')
export class MembershipEntity {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('text') personId!: string;
  /** A generated column: the higher of `roleByHand` and `roleByGroup`. */
  @Column({ type: 'text', insert: false, update: false }) role!: Role;
  @Column('text', { nullable: true }) roleByHand!: Role | null;
  @Column('text', { nullable: true }) roleByGroup!: Role | null;
}
