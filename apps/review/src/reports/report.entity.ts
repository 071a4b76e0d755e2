import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One version of a card's report. */
@Entity('reports')
export class ReportEntity {
  @PrimaryColumn('text') card!: string;
  @PrimaryColumn('integer') number!: number;
  @Column('integer') roundNumber!: number;
  @Column('text') agent!: string;
  @Column('text') html!: string;
  /** The text of the HTML, in which commented passages are searched for. */
  @Column('text') text!: string;
  @Column('timestamptz') saveTime!: Date;
}
