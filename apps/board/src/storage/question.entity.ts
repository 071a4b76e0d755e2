import { Column, Entity, IsNull, PrimaryColumn } from 'typeorm';
import { type Author, Question } from '#contracts/board/v1/card';

export const OPEN = { answeredBy: IsNull(), withdrawn: false };

@Entity('questions')
export class QuestionEntity {
  @PrimaryColumn('text') card!: string;
  @PrimaryColumn('text') id!: string;
  /** The round that waited for the answer as it ran. */
  @Column('uuid', { nullable: true }) round!: string | null;
  @Column('text') kind!: 'question' | 'approval';
  @Column('jsonb') author!: Author;
  @Column('text') text!: string;
  @Column('text', { array: true }) options!: string[];
  @Column('text', { nullable: true }) answer!: string | null;
  @Column('jsonb', { nullable: true }) answeredBy!: Author | null;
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
