import type { ForgePull } from '../forge.js';
import type { GiteaApi } from './api.js';

/** Gitea's default title prefixes for a draft. Gitea ignores `draft` in a request. */
const DRAFT_MARKS = /^(\s*(WIP:|\[WIP\]))+\s*/i;
const TITLE_LIMIT = 255;
const SETTLED_AFTER_MS = 2000;

interface Side {
  /** The branch's name. Unlike `ref`, it does not change when the branch is deleted. */
  label: string;
  /** Where the branch is now, even after the merge. */
  sha: string;
  repo_id: number;
}

export interface GiteaPull {
  number: number;
  html_url: string;
  title: string;
  state: 'open' | 'closed';
  draft: boolean;
  merged: boolean;
  merge_commit_sha: string | null;
  updated_at: string;
  head: Side;
  base: Side;
}

export function markedTitle(title: string, draft: boolean): string {
  const marked = `${draft ? 'WIP: ' : ''}${title.replace(DRAFT_MARKS, '') || 'Untitled'}`;
  return [...marked].slice(0, TITLE_LIMIT).join('');
}

/** Filters out forks, since a fork's branch may have the same name as a card's. */
export const isOwn = ({ head, base }: GiteaPull) => head.repo_id === base.repo_id;

export function toForgePull(pull: GiteaPull): ForgePull {
  return {
    number: pull.number,
    url: pull.html_url,
    state: pull.merged ? 'merged' : pull.state,
    branch: pull.head.label,
    base: pull.base.label,
    draft: pull.draft,
    head: pull.head.sha,
    mergedCommit: pull.merge_commit_sha ?? undefined,
    version: versionOf(pull),
  };
}

/** Gitea's times are whole seconds. A fresh one may hide a review, so it is marked as unsure. */
function versionOf({ updated_at }: GiteaPull): string {
  return Date.now() - Date.parse(updated_at) < SETTLED_AFTER_MS ? `${updated_at}?` : updated_at;
}

/** Reads the pull request's own ref, which stops at the merge while the branch may move on. */
export async function mergedHead(api: GiteaApi, number: number): Promise<string> {
  const path = `/git/refs/pull/${number}/head`;
  const [ref] = await api.call<[{ object: { sha: string } }]>('GET', path);
  return ref.object.sha;
}
