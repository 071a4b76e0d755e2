import { ForgeError, type ForgeSettings } from '../forge.js';

export interface Address {
  apiUrl: string;
  /** On GitHub's own service, as opposed to an Enterprise Server. */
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
