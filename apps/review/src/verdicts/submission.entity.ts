import { Column, Entity, PrimaryColumn } from 'typeorm';
import { SubmitVerdictRequest } from '#contracts/review/v1/verdict';
import { messageColumn } from '#database';

/**
 * A verdict that a reviewer submitted. A round that was lost and run again may have submitted both
 * decisions. The one that counts is the one that the board recorded when the round finished.
 */
@Entity('submissions')
export class SubmissionEntity {
  @PrimaryColumn('text') round!: string;
  @PrimaryColumn('text') decision!: string;
  @Column('text') card!: string;
  @Column(messageColumn(SubmitVerdictRequest)) verdict!: SubmitVerdictRequest;
}
