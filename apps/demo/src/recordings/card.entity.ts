import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Change } from '#contracts/board/v1/change';
import { PullRequest } from '#contracts/release/v1/pull_request';
import { messageColumn } from '#database';

/** The latest that the board and the release service have said of a card, in either order. */
@Entity('cards')
export class CardRow {
  @PrimaryColumn('text') card!: string;
  @Column('text') project!: string;
  @Column(messageColumn(Change)) change!: Change | null;
  @Column(messageColumn(PullRequest)) pull!: PullRequest | null;
  /** Its pull request is. */
  @Column('boolean') open!: boolean;
}
