import { tmpdir } from 'node:os';
import { Git, GitError, type Remote } from '#git';
import { badRepository, locate } from './location.js';
import { listRemote, type RemoteRefs } from './remote.refs.js';

const USUAL_BRANCHES = ['main', 'master', 'trunk'];

export interface FoundRepository {
  url: string;
  baseBranch: string;
}

/** Makes sure that a path or URL is a repository with a commit, and finds its default branch. */
export async function findRepository(typed: string, remote?: Remote): Promise<FoundRepository> {
  const { url, isCheckout } = await locate(typed);
  const refs = await listRemote(new Git(tmpdir(), remote), url).catch(refuseUnreachable(url));
  if (refs.branches.size === 0) {
    throw badRepository(`${url} has no commit on any branch yet; make a first commit there.`);
  }
  const baseBranch = defaultBranch(refs, isCheckout);
  if (baseBranch) return { url, baseBranch };
  throw badRepository(
    `${url} has several branches and none is the default; check one out there, or name one main.`,
  );
}

export const unreachable = (url: string, { message }: GitError) =>
  `The repository ${url} cannot be read (${message.replace(/\.$/, '')}); check that it is there, and that git on the server may read it without asking for a password.`;

export const refuseUnreachable = (url: string) => (error: unknown) => {
  throw error instanceof GitError ? badRepository(unreachable(url, error)) : error;
};

function defaultBranch({ branches, targets }: RemoteRefs, isCheckout: boolean) {
  const current = targets.get('HEAD')?.replace('refs/heads/', '');
  const origins = targets.get('refs/remotes/origin/HEAD')?.replace('refs/remotes/origin/', '');
  const only = branches.size === 1 ? [...branches.keys()] : [];
  const candidates = isCheckout
    ? [origins, USUAL_BRANCHES.find((name) => name === current), ...USUAL_BRANCHES, current]
    : [current, ...USUAL_BRANCHES];
  return [...candidates, ...only].find((name) => name !== undefined && branches.has(name));
}
