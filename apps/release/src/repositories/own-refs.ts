import { GitError, writeCommit } from '#git';
import { ForgeError } from '../forges/forge-error.js';
import { pushFailure } from '../git/failures.js';
import { Mirror } from '../git/mirror.js';
import { push } from '../git/push.js';

// Besides branches, Yardmaster keeps saved work and a merge log in a repository.

export const savedRefsOf = (card: string) => `refs/yardmaster/saved/${card}/`;

/** A runner ends a ref's name with an underscore and the card's uid. Older runners did not. */
export const isSavedBy = (uid: string, ref: string) => (/_(\w+)$/.exec(ref)?.[1] ?? uid) === uid;

/** Pushes a ref that Yardmaster owns. A failure is a ForgeError that quotes the remote. */
export async function pushRef(mirror: Mirror, commit: string, ref: string, { force = false } = {}) {
  await push(mirror, force ? ['--force'] : [], `${commit}:${ref}`).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new ForgeError('refused', pushFailure(ref.replace('refs/heads/', ''), error));
  });
}

// The repository is newer than the database's last backup, so it keeps a log of merged cards. The
// base branch cannot tell: a fast-forward names no card, and a squash has none of its commits. Each
// entry is a commit without files, so that the log keeps no dropped commit alive.

const MOST_ENTRIES = 10_000;
const REVERTED = 'reverted';

interface LoggedMerge {
  card: string;
  cardUid: string;
  /** Unset if the merge has been reverted. */
  commit?: string;
}

const folderOf = (project: string) => `refs/yardmaster/merges/${project}`;

/** Returns the latest entry, if there is one. The caller holds the project's lock. */
async function fetchLog(mirror: Mirror, project: string, signal: AbortSignal) {
  await mirror.fetchRefs([`${folderOf(project)}/*`], signal);
  return mirror.git.resolve(`${folderOf(project)}/log`);
}

/** A null `commit` records that the card's merge has been reverted. */
export async function logMerge(
  mirror: Mirror,
  { project, card, cardUid }: Omit<LoggedMerge, 'commit'> & { project: string },
  commit: string | null,
  signal: AbortSignal,
): Promise<void> {
  const latest = await fetchLog(mirror, project, signal);
  const entry = await writeCommit(mirror.git, await mirror.committer(), {
    tree: await mirror.git.run(['mktree'], { input: '' }),
    parents: latest ? [latest] : [],
    message: `${card} ${commit ?? REVERTED} ${cardUid}`,
  });
  await pushRef(mirror, entry, `${folderOf(project)}/log`);
}

/** The latest entry of each card. */
export async function readMergeLog(mirror: Mirror, project: string, signal: AbortSignal) {
  const latest = await fetchLog(mirror, project, signal);
  if (!latest) return [];
  const log = await mirror.git.run(['log', '--reverse', `-${MOST_ENTRIES}`, '--format=%s', latest]);
  const merges = new Map<string, LoggedMerge>();
  for (const [, card = '', commit, cardUid = ''] of log.matchAll(/^([A-Z]+-\d+) (\w+) (\w+)$/gm)) {
    const merge = { card, cardUid, commit: commit === REVERTED ? undefined : commit };
    merges.set(`${card} ${cardUid}`, merge);
  }
  return [...merges.values()];
}
