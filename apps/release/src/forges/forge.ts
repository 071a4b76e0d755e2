import type { ForgeKind } from '#forge-kinds';
import type { Identity } from '#git';
import type { Mirror } from '../git/mirror.js';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

/** What a forge is made from. */
export interface ForgeSettings {
  kind: ForgeKind;
  /** Where git finds the repository. It holds no credential. */
  url: string;
  /** Unset, it follows from `url`. */
  apiUrl?: string;
  credential?: { token: string } | { appId: string; privateKey: string; installationId?: string };
  mergeMethod: MergeMethod;
  /** Checks that a head must have. Empty: those that recent pull requests all ran. */
  expectedChecks: string[];
}

/**
 * Where a project's code lives. Heads, diffs and conflicts always come from the mirror; a forge is
 * asked only what git cannot tell. Every call may be repeated, and throws a ForgeError rather than
 * wait out a fault.
 */
export interface Forge {
  readonly settings: ForgeSettings;
  /** Makes sure that the repository is there, and that the credential may write to it. */
  connect(): Promise<{ defaultBranch?: string }>;
  /** Asked before every use of git, so a short-lived token is cached here and renewed in time. */
  gitAccess(): Promise<GitAccess>;
  /** Merges exactly `head`, and leaves the branch. A lasting no is a ForgeError, `refused`. */
  merge(request: MergeRequest, mirror: Mirror): Promise<MergeAnswer>;
}

/** A forge with pull requests and checks of its own. For plain git, Yardmaster keeps both. */
export interface HostedForge extends Forge {
  /** Whose credential it is. Unset if the credential may not read that. */
  account(): Promise<Identity | undefined>;
  /** The Authorization header for reading another repository on the same host, if there is one. */
  submoduleAuthorization(url: string): Promise<string | undefined>;
  /** Returns the branch's open pull request as it is, whatever its base, or else opens one. */
  openPull(branch: string, fields: PullFields): Promise<ForgePull>;
  /** Sets only what is given. Where the forge allows no drafts, `draft` is ignored. */
  updatePull(number: number, fields: Partial<PullFields>): Promise<void>;
  /** Does nothing, and so adds no second comment, if it is no longer open. */
  closePull(number: number, comment: string): Promise<void>;
  /** For one that is closed. Returns it as it then is. */
  reopenPull(number: number): Promise<ForgePull>;
  /** All that are open, at one request for a page of them. */
  listOpenPulls(): Promise<ForgePull[]>;
  /** In any state. */
  getPull(number: number): Promise<ForgePull>;
  /** Every page of checks and statuses. A rerun replaces its earlier try; namesakes both count. */
  listChecks(commit: string): Promise<ForgeCheck[]>;
  /** The end of a failed check's log, or else what the forge says of it. At most 16 KiB. */
  readLog(check: ForgeCheck): Promise<string>;
  /** The latest standing review that requests changes, by somebody who can write. */
  changesRequested(number: number): Promise<ForgeReview | undefined>;
  /** Unset unless the signature over these very bytes is right. Header names are in lower case. */
  verifyWebhook(headers: Record<string, string>, body: Buffer, secret: string): Webhook | undefined;
  /** Whether the forge's own merge queue has it, or has just merged it. Absent where there is none. */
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
  /** Its page. */
  url: string;
  state: 'open' | 'merged' | 'closed';
  branch: string;
  base: string;
  draft: boolean;
  /** As the forge last saw it. Once it has merged, the head that merged. */
  head: string;
  /** Set once it has merged: the last commit that this put on `base`. */
  mergedCommit?: string;
  /** Changes whenever it is reviewed, as the time of its last update does. */
  version: string;
}

export interface MergeRequest {
  /** The pull request's number on the forge. */
  number: number;
  head: string;
  /** The base branch, and the commit of it that `head` contains. Only plain git can guard that. */
  base: { branch: string; commit: string };
  /** Of the merge or squash commit. The method is in the settings. */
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
  /** Neutral and skipped have passed. An end that is not known has failed. */
  state: 'queued' | 'running' | 'passed' | 'failed';
  url?: string;
  /** What the forge says of it in a line or two. */
  summary?: string;
}

export interface ForgeReview {
  id: string;
  author: string;
  /** The review and its line comments, as Markdown. At most 16 KiB. */
  text: string;
}

export interface Webhook {
  /** The commit whose checks it is about, if any. */
  commit?: string;
}

export interface ForgeDeployment {
  state: 'pending' | 'succeeded' | 'failed';
  url?: string;
}
