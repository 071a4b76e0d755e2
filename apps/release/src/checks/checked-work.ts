import type { ForgeCheck } from '../forges/forge.js';
import { CheckEntity } from './check.entity.js';

export type ChecksState = 'pending' | 'passed' | 'failed' | 'none';

export interface StoredForgeCheck extends ForgeCheck {
  outputTail: string;
  /** The check is expected, but the forge has not reported it. */
  missing?: boolean;
  /** The check failed, and the forge has agreed to run it again but still lists the failure. */
  rerunning?: boolean;
}

/** The part of a pull request that its checks depend on. PullRequestEntity explains the fields. */
export interface CheckedPull {
  number: number;
  card: string;
  branch: string;
  state: 'draft' | 'open' | 'merged' | 'closed';
  head: string;
  blockingProblem: string | null;
  checksState: ChecksState;
  checksAfter: number;
  forgeChecks: StoredForgeCheck[];
  readyTime: Date | null;
  readTime: Date | null;
}

export interface CheckedWork {
  pull: CheckedPull;
  /** The pull request's checks, the latest first. */
  checks: CheckEntity[];
}
