import { ForgeError } from '../forge-error.js';
import type { ForgePull, PullFields } from '../forge.js';
import { PAGE_SIZE } from './api.js';
import type { Client } from './client.js';
import { answered, GitHubError } from './errors.js';

const TITLE_LIMIT = 256;
const BODY_LIMIT = 65_536;

interface Pull {
  number: number;
  html_url: string;
  state: string;
  draft?: boolean;
  head: { ref: string; sha: string };
  base: { ref: string };
  merged_at: string | null;
  merge_commit_sha: string | null;
  updated_at: string;
}

const toForgePull = (pull: Pull): ForgePull => ({
  number: pull.number,
  url: pull.html_url,
  state: pull.merged_at ? 'merged' : pull.state === 'open' ? 'open' : 'closed',
  branch: pull.head.ref,
  base: pull.base.ref,
  draft: pull.draft ?? false,
  head: pull.head.sha,
  // Before the merge, this field names GitHub's test merge.
  mergedCommit: (pull.merged_at && pull.merge_commit_sha) ?? undefined,
  version: pull.updated_at,
});

export async function readPull({ api, repository }: Client, number: number) {
  try {
    const { data } = await api.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', {
      ...repository,
      pull_number: number,
    });
    return data;
  } catch (error) {
    if (!answered(error, 404)) throw error;
    // A repository that is hidden from the credential gives the same answer, and fails here too.
    await api.request('GET /repos/{owner}/{repo}', repository);
    throw new ForgeError(
      'refused',
      `GitHub has no pull request #${number} in that repository; check the project's address.`,
    );
  }
}

export const getPull = (client: Client, number: number) =>
  readPull(client, number).then(toForgePull);

export async function listOpenPulls({ api, repository }: Client, branch?: string) {
  const pulls = await api.paginate('GET /repos/{owner}/{repo}/pulls', {
    ...repository,
    state: 'open',
    head: branch && `${repository.owner}:${branch}`,
    per_page: PAGE_SIZE,
  });
  // Anybody can give a fork's branch the name of a card's. A fork that was deleted is null.
  return pulls
    .filter(({ head, base }) => (head.repo as { id: number } | null)?.id === base.repo.id)
    .map(toForgePull);
}

export async function openPull(
  client: Client,
  branch: string,
  fields: PullFields,
): Promise<ForgePull> {
  const find = async () =>
    (await listOpenPulls(client, branch)).find((pull) => pull.branch === branch);
  const existing = await find();
  if (existing) return existing;
  try {
    const { data } = await client.api.request('POST /repos/{owner}/{repo}/pulls', {
      ...client.repository,
      ...textOf(fields),
      head: branch,
      base: fields.base,
      draft: fields.draft,
    });
    return toForgePull(data);
  } catch (error) {
    if (fields.draft && refusesDrafts(error))
      return openPull(client, branch, { ...fields, draft: false });
    const openedMeanwhile = error instanceof GitHubError && (await find());
    if (openedMeanwhile) return openedMeanwhile;
    throw error;
  }
}

export async function updatePull(client: Client, number: number, fields: Partial<PullFields>) {
  const changes = { ...textOf(fields), base: fields.base };
  if (Object.values(changes).some((value) => value !== undefined))
    await patch(client, number, changes);
  if (fields.draft !== undefined) await setDraft(client, number, fields.draft);
}

export async function closePull(client: Client, number: number, comment: string) {
  if ((await readPull(client, number)).state !== 'open') return;
  const issue = { ...client.repository, issue_number: number };
  const comments = await client.api.paginate(
    'GET /repos/{owner}/{repo}/issues/{issue_number}/comments',
    { ...issue, per_page: PAGE_SIZE },
  );
  if (comment && !comments.some(({ body }) => body?.trim() === comment.trim())) {
    await client.api.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', {
      ...issue,
      body: comment,
    });
  }
  await patch(client, number, { state: 'closed' });
}

export async function reopenPull(client: Client, number: number) {
  return toForgePull((await patch(client, number, { state: 'open' })).data);
}

const textOf = ({ title, description }: Partial<PullFields>) => ({
  title: title && cut(title, TITLE_LIMIT),
  body: description && cut(description, BODY_LIMIT),
});

const cut = (text: string, limit: number) =>
  text.length > limit ? `${text.slice(0, limit - 1).replace(/\p{Surrogate}$/u, '')}…` : text;

const patch = (
  { api, repository }: Client,
  number: number,
  changes: { title?: string; body?: string; base?: string; state?: 'open' | 'closed' },
) =>
  api.request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', {
    ...repository,
    pull_number: number,
    ...changes,
  });

const refusesDrafts = (error: unknown) =>
  error instanceof GitHubError && /draft pull requests are not supported/i.test(error.message);

/** Uses GraphQL, since the REST API cannot change whether a pull request is a draft. */
async function setDraft(client: Client, number: number, draft: boolean) {
  const pull = await readPull(client, number);
  if (pull.state !== 'open' || (pull.draft ?? false) === draft) return;
  const mutation = draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
  try {
    await client.api.graphql(
      `mutation ($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { clientMutationId } }`,
      { id: pull.node_id },
    );
  } catch (error) {
    if (!refusesDrafts(error)) throw error;
  }
}
