import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Kept when it is spent, so that whoever tries it is told what became of it. */
@Entity('enrolment_token')
export class EnrolmentTokenRow {
  @PrimaryColumn('text') hash!: string;
  @Column('text', { array: true }) projects!: string[];
  @Column('text', { array: true }) tags!: string[];
  @Column('timestamptz') expireTime!: Date;
  @Column('boolean') used!: boolean;
}
