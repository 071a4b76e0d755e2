import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { BaseCheck } from '#contracts/release/v1/pull_request';
import { messageColumn } from '#database';
import type { ChecksState, StoredForgeCheck } from '../checks/checked-work.js';
import type { ForgePull, ForgeReview, PullFields } from '../forges/forge.js';

/**
 * Only the project's reconciler writes these. A merged one that is no revert records that its card
 * landed, at `mergedCommit` and `mergeTime`; its change runs from `mergeBase` to `head`.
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
  /** The commit that was judged before Yardmaster rebased the branch onto a rewritten base. */
  @Column('text', { nullable: true }) remadeFrom!: string | null;
  /** The base branch's commit when the head was last compared with it. */
  @Column('text', { nullable: true }) baseCommit!: string | null;
  /** Where the diff starts. */
  @Column('text', { nullable: true }) mergeBase!: string | null;
  /** Commits that the base has had. Their disappearance reveals a rewrite of the base. */
  @Column('text', { array: true, default: [] }) forkPoints!: string[];
  /** Where the card's own change begins, if the head has commits that the base has lost. */
  @Column('text', { array: true, default: [] }) starts!: string[];
  @Column('text') checksState!: ChecksState;
  /** How many of the change's rechecks have been carried out. */
  @Column('integer', { default: 0 }) seenRechecks!: number;
  /** A recheck has voided the checks up to this ordinal. */
  @Column('integer', { default: 0 }) checksAfter!: number;
  /** Why the latest recheck left one of the forge's checks as it was. */
  @Column('text', { nullable: true }) recheckProblem!: string | null;
  /** Whether the base shares the failure of the head's check. */
  @Column(messageColumn(BaseCheck)) baseCheck!: BaseCheck | null;
  @Column('text', { array: true }) conflicts!: string[];
  /** Why it can be neither checked nor merged, such as a repository that cannot be read. */
  @Column('text', { name: 'obstacle', nullable: true }) blockingProblem!: string | null;
  /** Why its last turn in the merge train failed. Its checks still run, and it is retried. */
  @Column('text', { name: 'refusal', nullable: true }) mergeProblem!: string | null;
  @Column('boolean') leadsTrain!: boolean;
  /** A failed check, a conflict or a new commit took it out of the train, and it is still out. */
  @Column('boolean', { default: false }) steppedOut!: boolean;
  /** It was closed because its card was archived, and has not been reopened on the forge since. */
  @Column('boolean', { default: false }) archived!: boolean;
  @Column('text', { nullable: true }) mergedCommit!: string | null;
  @Column('timestamptz', { nullable: true }) mergeTime!: Date | null;
  @Column('boolean', { default: false }) isRevert!: boolean;
  /** It merged into another branch than the project's base, and so joins no release. */
  @Column('boolean', { default: false }) isBackport!: boolean;
  @Column('integer', { nullable: true }) replacedBy!: number | null;
  /** Tells the user that the branch was rewritten, until the new head is judged. Blocks nothing. */
  @Column('text', { nullable: true }) notice!: string | null;
  /** The number of the pull request that it was stacked on. */
  @Column('integer', { nullable: true }) below!: number | null;
  /** Where it forked from a card below that was squashed or rebased, until it merges the result. */
  @Column('text', { nullable: true }) fork!: string | null;
  /** The matching pull request on a hosted forge, as last seen. */
  @Column('jsonb', { nullable: true }) forgePull!: ForgePull | null;
  /** The fields that were last sent to the forge. */
  @Column('jsonb', { nullable: true }) sentFields!: PullFields | null;
  /** The forge's checks of the head. */
  @Column('jsonb', { default: [] }) forgeChecks!: StoredForgeCheck[];
  /** A review on the forge, with the commit that was judged when the review was first seen. */
  @Column('jsonb', { nullable: true }) changesRequested!: (ForgeReview & { commit: string }) | null;
  /** When the forge first had this head out of draft, and so could start its checks. */
  @Column('timestamptz', { nullable: true }) readyTime!: Date | null;
  /** When this head's checks were last read from the forge. */
  @Column('timestamptz', { nullable: true }) readTime!: Date | null;
  /** When the forge was first asked to merge this head. */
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
