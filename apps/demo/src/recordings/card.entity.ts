import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Change } from '#contracts/board/v1/change';
import { PullRequest } from '#contracts/release/v1/pull_request';
import { messageColumn } from '#database';

/** A card's latest events from the board and from release, which arrive in either order. */
@Entity('cards')
export class CardEntity {
  @PrimaryColumn('text') card!: string;
  @Column('text') project!: string;
  @Column(messageColumn(Change)) change!: Change | null;
  @Column(messageColumn(PullRequest)) pull!: PullRequest | null;
  /** Whether the card's pull request is open. */
  @Column('boolean') open!: boolean;
}
