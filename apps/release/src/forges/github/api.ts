import { ForgeError } from '../forge-error.js';
import type { ForgeSettings } from '../forge.js';

export interface Address {
  apiUrl: string;
  /** Whether it is GitHub's own service, as opposed to an Enterprise Server. */
  cloud: boolean;
  repository: { owner: string; repo: string };
}

export function repositoryAt({ pathname }: URL): Address['repository'] | undefined {
  const [, owner, repo] = /^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(pathname) ?? [];
  return owner && repo ? { owner, repo } : undefined;
}

export function addressOf({ url, apiUrl }: ForgeSettings): Address {
  const location = URL.parse(url);
  const repository = location && repositoryAt(location);
  if (!location || !/^https?:$/.test(location.protocol) || !repository) {
    throw new ForgeError(
      'refused',
      'That is not the address of a GitHub repository; give it as https://HOST/OWNER/NAME.',
    );
  }
  const cloud = location.host === 'github.com' || location.host.endsWith('.ghe.com');
  const usual = cloud ? `https://api.${location.host}` : `${location.origin}/api/v3`;
  return { apiUrl: apiUrl?.replace(/\/+$/, '') || usual, cloud, repository };
}

/** The largest page that GitHub returns. */
export const PAGE_SIZE = 100;

/** The limit for a log or a review, since these go into an agent's brief. */
export const TEXT_LIMIT_BYTES = 16 * 1024;

const DEADLINE_MS = 30_000;

export const fetchInTime: typeof fetch = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(DEADLINE_MS) });
