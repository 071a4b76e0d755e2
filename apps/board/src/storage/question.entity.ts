import { Column, Entity, IsNull, PrimaryColumn } from 'typeorm';
import { Author, Question } from '#contracts/board/v1/card';
import { jsonMessageColumn } from './json-columns.js';

export const OPEN = { answeredBy: IsNull(), withdrawn: false };

@Entity('questions')
export class QuestionEntity {
  @PrimaryColumn('text') card!: string;
  @PrimaryColumn('text') id!: string;
  /** The round that asked while it ran, and waited for the answer. */
  @Column('uuid', { nullable: true }) round!: string | null;
  @Column('text') kind!: 'question' | 'approval';
  @Column(jsonMessageColumn(Author)) author!: Author;
  @Column('text') text!: string;
  @Column('text', { array: true }) options!: string[];
  @Column('text', { nullable: true }) answer!: string | null;
  @Column(jsonMessageColumn(Author)) answeredBy!: Author | null;
  @Column('boolean', { nullable: true }) allowed!: boolean | null;
  @Column('boolean') withdrawn!: boolean;
  @Column('timestamptz') createdAt!: Date;

  get isOpen(): boolean {
    return !this.answeredBy && !this.withdrawn;
  }

  toMessage(): Question {
    return Question.create({
      ...this,
      answer: this.answer ?? undefined,
      allowed: this.allowed ?? undefined,
      answeredBy: this.answeredBy ?? undefined,
      createTime: this.createdAt,
    });
  }
}

export function oldestOpen(questions: QuestionEntity[], round: string): Date | null {
  const times = questions
    .filter((each) => each.round === round && each.isOpen)
    .map(({ createdAt }) => +createdAt);
  return times.length > 0 ? new Date(Math.min(...times)) : null;
}
