import type { SavedWork } from '#contracts/release/v1/saved_work';
import { type Git, mergeBase, presentCommits } from '#git';

const MOST_LISTED = 100;
const LONGEST_SUBJECT = 200;

/** The card's base branch, and the commits that it is known to have had. */
interface Base {
  branch: string;
  forkPoints: string[];
}

/** Describes the latest of the commits, given by ref. Throws if the mirror lacks one. */
export async function readSavedWork(git: Git, refs: Map<string, string>, base: Base) {
  const refOf = new Map([...refs].map(([ref, commit]) => [commit, ref]));
  const log = await git.run(['log', '--no-walk', '--stdin', '-z', '--format=%H %ct %s'], {
    input: [...refOf.keys()].join('\n'),
  });
  const saved: SavedWork[] = [];
  for (const entry of log.split('\0').filter(Boolean).slice(0, MOST_LISTED)) {
    const [commit = '', seconds, ...words] = entry.split(' ');
    saved.push({
      ref: refOf.get(commit) ?? '',
      commit,
      subject: words.join(' ').slice(0, LONGEST_SUBJECT),
      commitTime: new Date(Number(seconds) * 1000),
      ...(await sizeOf(git, base, commit)),
    });
  }
  return saved;
}

async function sizeOf(git: Git, { branch, forkPoints }: Base, commit: string) {
  const base = `refs/heads/${branch}`;
  const points = await presentCommits(git, forkPoints);
  const start = (await mergeBase(git, commit, base, ...points)) ?? base;
  const summary = await git.run(['diff-tree', '-r', '-M', '--shortstat', start, commit]);
  const count = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  return { files: count('file'), additions: count('insertion'), deletions: count('deletion') };
}
