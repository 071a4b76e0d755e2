import { found } from './api-error.js';
import { BareRepository } from './bare-repository.js';

export interface MergeRequest {
  sha?: string;
  merge_method?: string;
  merge_action?: string;
  commit_title?: string;
  commit_message?: string;
  /** The double's own field: the merge queue is merging. */
  fromQueue?: boolean;
}

/** A merge that was asked for through merge-async. */
export interface MergeJob {
  uuid: string;
  request: MergeRequest;
  by: string;
  reads: number;
  result: { status: string; details: object };
}

export interface Review {
  id: number;
  author: string;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED';
  body: string;
  comments: { path: string; line: number; body: string }[];
  commit: string;
  at: string;
}

export interface Pull {
  id: number;
  number: number;
  state: string;
  head: string;
  base: string;
  headSha: string;
  baseSha: string;
  title: string;
  body: string | null;
  draft: boolean;
  author: string;
  reviews: Review[];
  updatedAt: string;
  /** How many more reads say `mergeable: null`. */
  computing: number;
  comments?: string[];
  queued?: boolean;
  job?: MergeJob;
  mergeCommit?: string;
  mergedBy?: string;
  mergedAt?: string;
}

export interface CheckRun {
  id: number;
  sha: string;
  name: string;
  /** A run without a conclusion is still in progress. */
  conclusion: string | null;
  /** A run with a log is a job of GitHub Actions. */
  log?: string;
  summary: string | null;
  suite: number;
}

export interface CommitStatus {
  id: number;
  sha: string;
  context: string;
  state: string;
  description: string | null;
  url: string | null;
}

interface Deployment {
  id: number;
  sha: string;
  environment: string;
  at: string;
  statuses: { id: number; state: string; description: string; at: string }[];
}

export interface Protection {
  checks: string[];
  approvals: number;
  /** The branch must be up to date with its base. */
  strict: boolean;
  /** Only `runQueue` merges. */
  queue: boolean;
}

let lastId = 1000;
export const nextId = () => ++lastId;

/** All that GitHub stores about one repository. */
export class RepositoryState {
  readonly id = nextId();
  readonly bare: BareRepository;
  readonly pulls: Pull[] = [];
  readonly checkRuns: CheckRun[] = [];
  readonly statuses: CommitStatus[] = [];
  readonly deployments: Deployment[] = [];
  /** Maps a login to `admin`, `write` or `read`. */
  readonly collaborators = new Map<string, string>();
  readonly protections = new Map<string, Protection>();
  readonly settings = {
    drafts: true,
    /** The App's installation covers this repository. */
    hasApp: true,
    /** github.com has merge-async, and Enterprise Server has not. */
    asyncMerge: false,
    methods: ['merge', 'squash', 'rebase'],
    /** How many reads after a push say `mergeable: null`. */
    computingReads: 0,
  };
  branches = new Map<string, string>();

  constructor(
    folder: string,
    readonly origin: string,
    readonly fullName: string,
    readonly defaultBranch: string,
  ) {
    this.bare = new BareRepository(folder, defaultBranch);
  }

  get url() {
    return `${this.origin}/${this.fullName}.git`;
  }

  /** Returns the commit that a branch is at, or answers 404. */
  tipOf(branch: string) {
    return found(this.branches.get(branch));
  }

  pull(number: number | string) {
    return found(this.pulls[Number(number) - 1]);
  }
}
