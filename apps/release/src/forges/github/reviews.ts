import type { ForgeReview } from '../forge.js';
import { PAGE_SIZE, TEXT_LIMIT_BYTES } from './api.js';
import type { Client } from './client.js';
import { answered } from './errors.js';

/** These states replace the author's earlier review. A mere comment does not. */
const DECISIVE = ['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED'];

export async function changesRequested(
  client: Client,
  number: number,
): Promise<ForgeReview | undefined> {
  const pull = { ...client.repository, pull_number: number, per_page: PAGE_SIZE };
  const reviews = await client.api.paginate(
    'GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews',
    pull,
  );
  const seen = new Set<string>();
  for (const { id, user, state, body } of reviews.toReversed()) {
    if (!user || !DECISIVE.includes(state) || seen.has(user.login)) continue;
    seen.add(user.login);
    if (state !== 'CHANGES_REQUESTED' || !(await canWrite(client, user.login))) continue;

    const comments = await client.api.paginate(
      'GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/comments',
      { ...pull, review_id: Number(id) },
    );
    const notes = comments.map(
      ({ path, line, body }) => `\`${path}${line ? `:${line}` : ''}\`: ${body}`,
    );
    const start = Buffer.from([body, ...notes].join('\n\n').trim()).subarray(0, TEXT_LIMIT_BYTES);
    return { id: String(id), author: user.login, text: start.toString().replace(/\uFFFD$/, '') };
  }
  return undefined;
}

async function canWrite({ api, repository }: Client, username: string) {
  try {
    const { data } = await api.request(
      'GET /repos/{owner}/{repo}/collaborators/{username}/permission',
      { ...repository, username },
    );
    return ['admin', 'write'].includes(data.permission);
  } catch (error) {
    if (answered(error, 404)) return false;
    throw error;
  }
}
