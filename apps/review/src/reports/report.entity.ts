import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One version of a card's report. */
@Entity('reports')
export class ReportRow {
  @PrimaryColumn('text') card!: string;
  @PrimaryColumn('integer') number!: number;
  @Column('integer') roundNumber!: number;
  @Column('text') agent!: string;
  @Column('text') html!: string;
  /** What the HTML says, in which passages are looked for. */
  @Column('text') text!: string;
  @Column('timestamptz') saveTime!: Date;
}
