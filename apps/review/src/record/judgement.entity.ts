import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A person's approval or rejection of a card's work. */
@Entity('judgements')
export class JudgementEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') card!: string;
  @Column('text') person!: string;
  @Column('text') verdict!: string;
  @Column('text', { nullable: true }) commit!: string | null;
  @Column('text') column!: string;
  @Column('integer') afterRound!: number;
  @Column('text', { array: true }) approvingRounds!: string[];
  @Column('timestamptz') time!: Date;
}
