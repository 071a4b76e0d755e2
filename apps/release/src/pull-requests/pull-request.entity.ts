import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import type { ChecksState, StoredForgeCheck } from '../checks/checked-work.js';
import type { ForgePull, ForgeReview, PullFields } from '../forges/forge.js';

/**
 * Written only by the project's reconciler. A merged one that is no revert is the record that its
 * card landed, at `mergedCommit` and `mergeTime`; its change runs from `mergeBase` to `head`.
 */
@Entity('pull_requests')
export class PullRequestEntity {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('integer') number!: number;
  @Column('text') card!: string;
  @Column('text') branch!: string;
  /** The card's base branch or, in a stack, the branch of the card below. */
  @Column('text') baseBranch!: string;
  @Column('text') state!: 'draft' | 'open' | 'merged' | 'closed';
  @Column('text') head!: string;
  @Column('text') judgedCommit!: string;
  @Column('text') seenCommit!: string;
  /** The commit that was judged before a transplant made the present one from it. */
  @Column('text', { nullable: true }) remadeFrom!: string | null;
  /** The base branch's commit when the head was last compared with it. */
  @Column('text', { nullable: true }) baseCommit!: string | null;
  /** Where the diff starts. */
  @Column('text', { nullable: true }) mergeBase!: string | null;
  /** Commits that its base has had, by which a rewrite of the base is noticed. */
  @Column('text', { array: true, default: [] }) forkPoints!: string[];
  /** Empty unless the head has commits that the base has lost. Then its own change begins here. */
  @Column('text', { array: true, default: [] }) starts!: string[];
  @Column('text') checksState!: ChecksState;
  @Column('text', { array: true }) conflicts!: string[];
  /** Why it can be neither checked nor merged, such as a repository that cannot be read. */
  @Column('text', { name: 'obstacle', nullable: true }) blockingProblem!: string | null;
  /** Why it last had to step out of the merge train. */
  @Column('text', { name: 'refusal', nullable: true }) mergeProblem!: string | null;
  @Column('boolean') leadsTrain!: boolean;
  /** A failed check, a conflict or a new commit took it out of the train, and it has not come back. */
  @Column('boolean', { default: false }) steppedOut!: boolean;
  /** It was closed because its card was archived, and has not been reopened on the forge since. */
  @Column('boolean', { default: false }) archived!: boolean;
  @Column('text', { nullable: true }) mergedCommit!: string | null;
  @Column('timestamptz', { nullable: true }) mergeTime!: Date | null;
  @Column('boolean', { default: false }) isRevert!: boolean;
  /** It merged into another branch than the project's base, and so joins no release. */
  @Column('boolean', { default: false }) isBackport!: boolean;
  @Column('integer', { nullable: true }) replacedBy!: number | null;
  /** That somebody rewrote the branch, until the new head has been judged. */
  @Column('text', { nullable: true }) notice!: string | null;
  /** The number of the pull request that it was stacked on. */
  @Column('integer', { nullable: true }) below!: number | null;
  /** Where it left a card below that has merged as other commits, until it takes those in. */
  @Column('text', { nullable: true }) fork!: string | null;
  /** Its counterpart on a hosted forge, as last seen. */
  @Column('jsonb', { nullable: true }) forgePull!: ForgePull | null;
  /** What was last sent there. */
  @Column('jsonb', { nullable: true }) sentFields!: PullFields | null;
  /** The forge's checks of the head. */
  @Column('jsonb', { default: [] }) forgeChecks!: StoredForgeCheck[];
  /** With the judged commit at the time when it was first seen. */
  @Column('jsonb', { nullable: true }) changesRequested!: (ForgeReview & { commit: string }) | null;
  /** Since when the forge has had this head out of draft, and so could have checked it. */
  @Column('timestamptz', { nullable: true }) readyTime!: Date | null;
  /** When the forge was last asked about this head in particular. */
  @Column('timestamptz', { nullable: true }) readTime!: Date | null;
  /** Since when the forge has been asked to merge this head. */
  @Column('timestamptz', { nullable: true }) askedTime!: Date | null;
}

const ENDED = { blockingProblem: null, mergeProblem: null, notice: null, leadsTrain: false };

export const mergedAt = (mergedCommit: string): Partial<PullRequestEntity> => ({
  ...ENDED,
  state: 'merged',
  mergedCommit,
  mergeTime: new Date(),
  conflicts: [],
  starts: [],
});

export const CLOSED: Partial<PullRequestEntity> = { ...ENDED, state: 'closed', steppedOut: false };

export const isLive = ({ state }: PullRequestEntity) => state === 'draft' || state === 'open';

export const latestPullOf = (manager: EntityManager, card: string) =>
  manager.findOne(PullRequestEntity, { where: { card }, order: { number: 'DESC' } });
