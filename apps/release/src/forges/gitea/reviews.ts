import type { ForgeReview } from '../forge.js';
import type { GiteaApi } from './api.js';

const TEXT_BYTES = 16 * 1024;

interface Review {
  id: number;
  user: { login: string } | null;
  state: string;
  body: string;
  comments_count: number;
  official: boolean;
  dismissed: boolean;
}

interface LineComment {
  path: string;
  /** A line of the new file, or else 0. */
  position: number;
  original_position: number;
  body: string;
}

/**
 * Only a repository's admins may read another user's permissions. But Gitea marks a review as
 * official if its author can write (or is on the base's list of approvers, where there is one), and
 * removes the mark with that author's next verdict.
 */
export async function changesRequested(
  api: GiteaApi,
  number: number,
): Promise<ForgeReview | undefined> {
  const path = `/pulls/${number}/reviews`;
  const review = (await api.list<Review>(path)).findLast(
    ({ state, official, dismissed }) => state === 'REQUEST_CHANGES' && official && !dismissed,
  );
  if (!review) return undefined;
  const comments = review.comments_count
    ? await api.call<LineComment[]>('GET', `${path}/${review.id}/comments`)
    : [];
  const lines = comments.map(
    (comment) =>
      `\`${comment.path}:${comment.position || comment.original_position}\`: ${comment.body}`,
  );
  const text = Buffer.from([review.body, ...lines].filter(Boolean).join('\n\n'));
  return {
    id: String(review.id),
    author: review.user?.login ?? 'a deleted user',
    text: text.toString('utf8', 0, TEXT_BYTES).replace(/\uFFFD$/, ''),
  };
}
