import type { Identity } from '#git';
import { ForgeError } from '../forge-error.js';
import type { ForgeSettings } from '../forge.js';
import { fetchInTime, repositoryAt } from './api.js';
import { listChecks } from './checks.js';
import type { Client } from './client.js';
import { answered, errorOf, unreachable } from './errors.js';

const basic = (token: string) => `Basic ${btoa(`x-access-token:${token}`)}`;

export async function gitAccess({ credential }: Client, url: string) {
  return { url, authorization: basic(await credential.token()) };
}

export async function submoduleAuthorization({ credential }: Client, url: string) {
  const repository = repositoryAt(new URL(url));
  const token = repository && (await credential.readerOf(repository));
  return token && basic(token);
}

/** Tries the permissions now, so that a missing one does not first show on a card. */
export async function connect(client: Client, { url, mergeMethod }: ForgeSettings) {
  const { api, repository } = client;
  const { data } = await api.request('GET /repos/{owner}/{repo}', repository);
  const allowed = {
    merge: data.allow_merge_commit,
    squash: data.allow_squash_merge,
    rebase: data.allow_rebase_merge,
  };
  if (allowed[mergeMethod] === false) {
    throw new ForgeError(
      'refused',
      `${data.full_name} does not allow the merge method "${mergeMethod}"; choose another, or allow it on GitHub.`,
    );
  }
  await assertMayPush(client, url);
  await api.request('GET /repos/{owner}/{repo}/pulls', { ...repository, per_page: 1 });
  await listChecks(client, data.default_branch);
  return { defaultBranch: data.default_branch };
}

/** The API tells what a token's owner may do. Only the first step of a push tells what the token may. */
async function assertMayPush(client: Client, url: string) {
  const { authorization } = await gitAccess(client, url);
  const refs = `${url.replace(/\/$/, '')}/info/refs?service=git-receive-pack`;
  const { ok, status, body } = await fetchInTime(refs, { headers: { authorization } }).catch(() => {
    throw unreachable('git cannot reach it');
  });
  await body?.cancel();
  if (ok) return;
  const headers = { 'x-accepted-github-permissions': 'contents=write' };
  throw errorOf({ status, headers, data: { message: 'No permission to push' } });
}

/** Returns the token's user or the app's bot, with its no-reply address on GitHub. */
export async function readAccount(client: Client, url: string): Promise<Identity | undefined> {
  const { api, credential } = client;
  try {
    const slug = await credential.appSlug();
    const { data } = await (slug
      ? api.request('GET /users/{username}', { username: `${slug}[bot]` })
      : api.request('GET /user'));
    const email = `${data.id}+${data.login}@users.noreply.${new URL(url).hostname}`;
    return { name: data.name || data.login, email };
  } catch (error) {
    // A token that an app or a workflow was given has no user.
    if (answered(error, 403, 404)) return undefined;
    throw error;
  }
}
