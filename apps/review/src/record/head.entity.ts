import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The judged commit of a card's latest pull request. */
@Entity('heads')
export class HeadEntity {
  @PrimaryColumn('text') card!: string;
  @Column('text') commit!: string;
}
