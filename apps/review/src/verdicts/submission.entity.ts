import { Column, Entity, PrimaryColumn } from 'typeorm';
import { SubmitVerdictRequest } from '#contracts/review/v1/verdict';
import { messageColumn } from '#database';

/**
 * What a reviewer has said. A round that was lost and run again may have said both things: the one
 * that counts is the one with which the board records it as finished.
 */
@Entity('submissions')
export class SubmissionRow {
  @PrimaryColumn('text') round!: string;
  @PrimaryColumn('text') decision!: string;
  @Column('text') card!: string;
  @Column(messageColumn(SubmitVerdictRequest)) verdict!: SubmitVerdictRequest;
}
