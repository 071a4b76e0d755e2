import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Git, GitError, type Remote } from '#git';
import { Refusal } from '#refusal';
import { LACKS_OBJECTS, partialCloneRemedy, unreachable } from './failures.js';
import { badRepository, locate } from './location.js';
import { listRemote, type RemoteRefs } from './remote-refs.js';

const USUAL_BRANCHES = ['main', 'master', 'trunk'];
const SHA_1_LENGTH = 40;
const NAMED_BRANCHES = 5;
/** A server reports what it lacks before it sends any file, so the probe need not finish. */
const PROBE_MS = 5000;

export interface FoundRepository {
  url: string;
  /** Sorted by name. */
  branches: string[];
  /** Unset if the repository has several branches, and none is clearly the default. */
  defaultBranch?: string;
}

/** Makes sure that a path or URL is a repository with a commit, and finds its branches. */
export async function findRepository(typed: string, remote?: Remote): Promise<FoundRepository> {
  const { url, isCheckout } = await locate(typed);
  const refs = await listRemote(new Git(tmpdir(), remote), url).catch(refuseUnreachable(url));
  const [commit] = refs.branches.values();
  if (!commit) {
    throw badRepository(`${url} has no commit on any branch yet; make a first commit there.`);
  }
  if (commit.length !== SHA_1_LENGTH) {
    throw badRepository(
      `${url} names its commits by SHA-256, and Yardmaster handles only SHA-1; copy it with \`git init NEW && git fast-export --all | git -C NEW fast-import\`, and name the copy.`,
    );
  }
  const branches = [...refs.branches.keys()];
  return { url, branches, defaultBranch: defaultBranch(refs, isCheckout) };
}

/** The branch that somebody has named as the base, or else the default one. */
export function chooseBase({ url, branches, defaultBranch }: FoundRepository, typed: string) {
  const wanted = typed.trim() || defaultBranch;
  // A name that begins with a dash could pass for an option in the commands of agents and people.
  const usable = branches.filter((name) => !name.startsWith('-'));
  if (wanted && usable.includes(wanted)) return wanted;

  const alike = usable.filter((name) => name.toLowerCase() === wanted?.toLowerCase());
  const likely = [...new Set([...alike, defaultBranch ?? [], usable].flat())];
  const choice = likely.slice(0, NAMED_BRANCHES).join(', ');
  const sentence = wanted
    ? `${url} has no branch "${wanted.slice(0, 200)}"; create it there, or name one that it has, such as ${choice}.`
    : `${url} has several branches and none is the default; name the base branch, such as ${choice}.`;
  throw new Refusal('INVALID_ARGUMENT', 'BASE_BRANCH', sentence);
}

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

const shallow = (url: string) =>
  badRepository(
    `${url} is a shallow clone, from which runners cannot fetch the whole history; run \`git fetch --unshallow\` in it.`,
  );

const partial = (url: string, remote = 'origin') =>
  badRepository(
    `${url} is a partial clone, which cannot hand out the files that it has not downloaded; ${partialCloneRemedy(remote)}.`,
  );

/** Refuses a plain git repository that cannot hand out all of its history. */
export function requireFullHistory(url: string): Promise<void> {
  return isAbsolute(url) ? inspectFolder(new Git(url)) : probe(url);
}

async function inspectFolder(git: Git): Promise<void> {
  const isShallow = await git.run(['rev-parse', '--is-shallow-repository']);
  if (isShallow === 'true') throw shallow(git.folder);

  const settings = await git.run(['config', '--local', '--list']);
  const remoteWith = (key: string) =>
    new RegExp(`^remote\\.(.+)\\.${key}`, 'm').exec(settings)?.[1];
  // While the filter is set, the repository's next fetch would leave files out again.
  const filtered = remoteWith('partialclonefilter=');
  if (filtered) throw partial(git.folder, filtered);
  const promisor = remoteWith('promisor=true');
  const missing = ['rev-list', '--branches', '--objects', '--quiet', '--missing=print'];
  if (promisor && (await git.run(missing, { cutAfter: 100 }))) throw partial(git.folder, promisor);
}

async function probe(url: string): Promise<void> {
  const git = new Git(await mkdtemp(join(tmpdir(), 'yardmaster-probe-')));
  try {
    const clone = ['clone', '--bare', '--reject-shallow', '--template=', '--', url, '.'];
    await git.run(clone, { timeoutMs: PROBE_MS });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stderr.includes('source repository is shallow')) throw shallow(url);
    if (LACKS_OBJECTS.test(error.stderr)) throw partial(url);
  } finally {
    await rm(git.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
