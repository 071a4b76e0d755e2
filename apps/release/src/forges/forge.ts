import type { ForgeKind } from '#forge-kinds';
import type { Identity } from '#git';
import type { Mirror } from '../git/mirror.js';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

/** The settings from which a forge is constructed. */
export interface ForgeSettings {
  kind: ForgeKind;
  /** Where git finds the repository. It holds no credential. */
  url: string;
  /** Derived from `url` when unset. */
  apiUrl?: string;
  credential?: { token: string } | { appId: string; privateKey: string };
  mergeMethod: MergeMethod;
  /** The checks that a head must have. Empty means those that all recent pull requests ran. */
  expectedChecks: string[];
}

/**
 * Where a project's code lives. Heads, diffs and conflicts always come from the mirror; a forge is
 * asked only what git cannot tell. Every call is idempotent, and throws a ForgeError rather than
 * waiting for an outage to end.
 */
export interface Forge {
  readonly settings: ForgeSettings;
  /** Makes sure that the repository is there, and that the credential may write to it. */
  connect(): Promise<{ defaultBranch?: string }>;
  /** Called before every use of git, so a forge should cache and renew a short-lived token. */
  gitAccess(): Promise<GitAccess>;
  /** Merges exactly `head`, and keeps the branch. Throws a `refused` ForgeError if it may not. */
  merge(request: MergeRequest, mirror: Mirror): Promise<MergeAnswer>;
}

/** A forge with pull requests and checks of its own. For plain git, Yardmaster keeps both. */
export interface HostedForge extends Forge {
  /** Returns the credential's owner, or nothing if the credential may not read that. */
  account(): Promise<Identity | undefined>;
  /** The Authorization header for reading another repository on the same host, if there is one. */
  submoduleAuthorization(url: string): Promise<string | undefined>;
  /** Returns the branch's open pull request as it is, whatever its base, or else opens one. */
  openPull(branch: string, fields: PullFields): Promise<ForgePull>;
  /** Sets only what is given. Where the forge allows no drafts, `draft` is ignored. */
  updatePull(number: number, fields: Partial<PullFields>): Promise<void>;
  /** Does nothing if the pull request is no longer open, so a retry adds no second comment. */
  closePull(number: number, comment: string): Promise<void>;
  /** Reopens a closed pull request, and returns its new state. */
  reopenPull(number: number): Promise<ForgePull>;
  /** Lists all open pull requests, with one request for each page. */
  listOpenPulls(): Promise<ForgePull[]>;
  /** Returns a pull request in any state. */
  getPull(number: number): Promise<ForgePull>;
  /** Lists all checks and statuses. A rerun replaces its first try; two of one name both count. */
  listChecks(commit: string): Promise<ForgeCheck[]>;
  /** The end of a failed check's log, or else what the forge says of it. At most 16 KiB. */
  readLog(check: ForgeCheck): Promise<string>;
  /** Runs failed checks again, each of which has `canRerun`. Absent where a forge has no such call. */
  rerunChecks?(checks: ForgeCheck[]): Promise<void>;
  /** Returns the latest review in force that requests changes, by somebody with write access. */
  changesRequested(number: number): Promise<ForgeReview | undefined>;
  /** Returns nothing unless the signature matches these bytes. Header names are in lower case. */
  verifyWebhook(headers: Record<string, string>, body: Buffer, secret: string): Webhook | undefined;
  /** Whether the pull request is in the forge's merge queue, or has just merged from there. */
  isQueued?(number: number): Promise<boolean>;
  /** A commit's latest production deployment, if it has one. Absent where a forge has none. */
  deployment?(commit: string): Promise<ForgeDeployment | undefined>;
}

export const isHosted = (forge: Forge): forge is HostedForge => forge.settings.kind !== 'git';

export interface GitAccess {
  url: string;
  /** An Authorization header's value. It reaches git only through the environment. */
  authorization?: string;
}

export interface PullFields {
  title: string;
  description: string;
  base: string;
  draft: boolean;
}

export interface ForgePull {
  number: number;
  /** The address of its web page. */
  url: string;
  state: 'open' | 'merged' | 'closed';
  branch: string;
  base: string;
  draft: boolean;
  /** The head as the forge last saw it or, after the merge, the head that merged. */
  head: string;
  /** Set after the merge: the last commit that the merge put on `base`. */
  mergedCommit?: string;
  /** A value that changes with every review, such as the time of the last update. */
  version: string;
}

export interface MergeRequest {
  /** The pull request's number on the forge. */
  number: number;
  head: string;
  /** The base branch, and the commit of it that `head` contains. Only plain git can guard that. */
  base: { branch: string; commit: string };
  /** The title of the merge or squash commit. The merge method is in the settings. */
  title: string;
  /** The lines that end that commit's message. */
  trailers: string[];
}

/** `overtaken`: a branch has moved. `not_yet`: the forge is still working on it, so ask again. */
export type MergeAnswer = 'merged' | 'overtaken' | 'not_yet';

export interface ForgeCheck {
  /** Unique among the commit's checks. Only `readLog` looks into it. */
  id: string;
  name: string;
  /** Neutral and skipped checks count as passed. An unknown conclusion counts as failed. */
  state: 'queued' | 'running' | 'passed' | 'failed';
  url?: string;
  /** The forge's short description of the result. */
  summary?: string;
  /** It has failed, and `rerunChecks` can run it again. */
  canRerun?: boolean;
}

export interface ForgeReview {
  id: string;
  author: string;
  /** The review and its line comments, as Markdown. At most 16 KiB. */
  text: string;
}

export interface Webhook {
  /** The commit whose checks have changed, if the webhook is about checks. */
  commit?: string;
}

export interface ForgeDeployment {
  state: 'pending' | 'succeeded' | 'failed';
  url?: string;
}
