import type { Identity } from '#git';
import type { Client } from './client.js';
import { answered } from './faults.js';

/** The token's user or the app's bot, under the address that GitHub links to it without mail. */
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
