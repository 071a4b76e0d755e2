import { found, invalid } from '../api-error.js';
import { fullPullView, pageOf, pullView, userView } from '../views.js';
import type { Call, Route } from '../api.js';
import type { MergeRequest, Pull } from '../repository-state.js';
import type { NewPull } from '../repository.js';

const PULLS = '/repos/{owner}/{repo}/pulls';
const PULL = `${PULLS}/{pull_number}`;

function list({ repository, owner, query: { state = 'open', head, base, sort }, page }: Call) {
  const pulls = repository.pulls
    .filter((pull) => state === 'all' || pull.state === state)
    .filter((pull) => (!head || head === `${owner}:${pull.head}`) && (!base || base === pull.base))
    .reverse();
  if (sort === 'updated') pulls.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  return page(pulls).map((pull) => pullView(repository, pull));
}

function create({ repository, body, grant, reply }: Call<NewPull>) {
  const pull = repository.open(body, grant.login);
  reply(201);
  return fullPullView(repository, pull);
}

function update({ repository, pull_number, body }: Call<Partial<Pull>>) {
  const pull = repository.pull(pull_number);
  if (body.base && (pull.state !== 'open' || !repository.branches.has(body.base))) {
    throw invalid('PullRequest', `Cannot change the base branch to ${body.base}.`);
  }
  if (body.state === 'open' && (pull.mergeCommit || !repository.branches.has(pull.head))) {
    throw invalid('PullRequest', 'The state cannot be changed.');
  }
  const action = { open: 'reopened', closed: 'closed' }[body.state ?? ''] ?? 'edited';
  repository.change(pull, action, body);
  repository.noticePush();
  return fullPullView(repository, pull);
}

function mergeNow({ repository, pull_number, body = {}, grant }: Call<MergeRequest | undefined>) {
  const sha = repository.mergePull(repository.pull(pull_number), body, grant.login);
  return { sha, merged: true, message: 'Pull Request successfully merged' };
}

const reviews = ({ repository, pull_number, page }: Call) =>
  page(repository.pull(pull_number).reviews).map((review) => ({
    id: review.id,
    user: userView(review.author),
    state: review.state,
    body: review.body,
    commit_id: review.commit,
    submitted_at: review.at,
    html_url: pageOf(repository, `/pull/${pull_number}#pullrequestreview-${review.id}`),
  }));

const reviewComments = ({ repository, pull_number, review_id, page }: Call) =>
  page(
    found(repository.pull(pull_number).reviews.find(({ id }) => id === Number(review_id))).comments,
  );

function comment({ repository, issue_number, body, reply }: Call<{ body: string }>) {
  const count = (repository.pull(issue_number).comments ??= []).push(body.body);
  reply(201);
  return { id: count, body: body.body };
}

const comments = ({ repository, issue_number, page }: Call) =>
  page(
    (repository.pull(issue_number).comments ?? []).map((body, index) => ({ id: index + 1, body })),
  );

const read = ({ repository, pull_number }: Call) =>
  fullPullView(repository, repository.pull(pull_number));

export const pullRoutes: Route[] = [
  [`GET ${PULLS}`, 'pull_requests=read', list],
  [`POST ${PULLS}`, 'pull_requests=write', create],
  [`GET ${PULL}`, 'pull_requests=read', read],
  [`PATCH ${PULL}`, 'pull_requests=write', update],
  [`PUT ${PULL}/merge`, 'contents=write', mergeNow],
  [`GET ${PULL}/reviews`, 'pull_requests=read', reviews],
  [`GET ${PULL}/reviews/{review_id}/comments`, 'pull_requests=read', reviewComments],
  ['GET /repos/{owner}/{repo}/issues/{issue_number}/comments', 'pull_requests=read', comments],
  ['POST /repos/{owner}/{repo}/issues/{issue_number}/comments', 'pull_requests=write', comment],
];
