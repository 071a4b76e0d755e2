import { Column, Entity, PrimaryColumn } from 'typeorm';

export type ChecksState = 'pending' | 'passed' | 'failed' | 'none';

/** Written only by the project's reconciler. */
@Entity('pull_requests')
export class PullRequestRow {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('integer') number!: number;
  @Column('text') card!: string;
  @Column('text') branch!: string;
  @Column('text') baseBranch!: string;
  @Column('text') state!: 'draft' | 'open' | 'merged' | 'closed';
  @Column('text') head!: string;
  @Column('text') judgedCommit!: string;
  @Column('text') seenCommit!: string;
  /** The base branch's commit when the head was last compared with it. */
  @Column('text', { nullable: true }) baseCommit!: string | null;
  /** Where the diff starts. */
  @Column('text', { nullable: true }) mergeBase!: string | null;
  @Column('text') checksState!: ChecksState;
  @Column('text', { array: true }) conflicts!: string[];
  /** Why it can be neither checked nor merged, such as a repository that cannot be read. */
  @Column('text', { nullable: true }) obstacle!: string | null;
  /** Why it last had to step out of the merge train. */
  @Column('text', { nullable: true }) refusal!: string | null;
  @Column('boolean') leadsTrain!: boolean;
  @Column('text', { nullable: true }) mergedCommit!: string | null;
  @Column('integer', { nullable: true }) replacedBy!: number | null;
}

export const isLive = ({ state }: PullRequestRow) => state === 'draft' || state === 'open';
