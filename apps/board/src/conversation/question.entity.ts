import { Column, Entity, PrimaryColumn } from 'typeorm';
import { type Author, Question } from '#contracts/board/v1/card';

@Entity('questions')
export class QuestionEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') card!: string;
  @Column('jsonb') author!: Author;
  @Column('text') text!: string;
  @Column('text', { array: true }) options!: string[];
  @Column('text', { nullable: true }) answer!: string | null;
  @Column('jsonb', { nullable: true }) answeredBy!: Author | null;
  @Column('timestamptz') createdAt!: Date;

  toMessage(): Question {
    return Question.create({
      ...this,
      answer: this.answer ?? undefined,
      answeredBy: this.answeredBy ?? undefined,
      createTime: this.createdAt,
    });
  }
}
