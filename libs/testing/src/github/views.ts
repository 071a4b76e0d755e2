// The JSON that GitHub sends, cut down to the fields that the double has a meaning for.
import { brokenRule } from './merge-rules.js';
import type { CheckRun, Pull, RepositoryState } from './repository-state.js';

export const userView = (login: string) => ({
  login,
  type: login.endsWith('[bot]') ? 'Bot' : 'User',
});

export const pageOf = (repository: RepositoryState, path = '') =>
  `${repository.origin}/${repository.fullName}${path}`;

export const repositoryView = (repository: RepositoryState) => ({
  id: repository.id,
  name: repository.fullName.split('/')[1],
  full_name: repository.fullName,
  owner: userView(repository.fullName.replace(/\/.*/, '')),
  html_url: pageOf(repository),
  clone_url: repository.url,
  default_branch: repository.defaultBranch,
  allow_merge_commit: repository.settings.methods.includes('merge'),
  allow_squash_merge: repository.settings.methods.includes('squash'),
  allow_rebase_merge: repository.settings.methods.includes('rebase'),
});

export const pullView = (repository: RepositoryState, pull: Pull) => ({
  id: pull.id,
  node_id: `PR_${pull.id}`,
  number: pull.number,
  html_url: pageOf(repository, `/pull/${pull.number}`),
  state: pull.state,
  draft: pull.draft,
  title: pull.title,
  body: pull.body,
  user: userView(pull.author),
  head: { ref: pull.head, sha: pull.headSha, repo: repositoryView(repository) },
  base: { ref: pull.base, sha: pull.baseSha, repo: repositoryView(repository) },
  updated_at: pull.updatedAt,
  merged_at: pull.mergedAt ?? null,
});

/** Only a pull request that is read singly says whether it can merge. */
export function fullPullView(repository: RepositoryState, pull: Pull) {
  const known = pull.state === 'open' && pull.computing-- <= 0;
  const clean = known && !!repository.bare.mergedTree(repository.tipOf(pull.base), pull.headSha);
  const blocker = clean ? brokenRule(repository, pull) && 'blocked' : 'dirty';
  return {
    ...pullView(repository, pull),
    merged: !!pull.mergeCommit,
    merged_by: pull.mergedBy ? userView(pull.mergedBy) : null,
    merge_commit_sha: pull.mergeCommit ?? null,
    mergeable: known ? clean : null,
    mergeable_state: known ? (blocker ?? 'clean') : 'unknown',
  };
}

export const checkRunView = (repository: RepositoryState, run: CheckRun) => ({
  id: run.id,
  name: run.name,
  head_sha: run.sha,
  status: run.conclusion ? 'completed' : 'in_progress',
  conclusion: run.conclusion,
  html_url: pageOf(repository, `/runs/${run.id}`),
  output: { title: null, summary: run.summary, text: null },
  app: { slug: run.log === undefined ? 'other-ci' : 'github-actions' },
});
