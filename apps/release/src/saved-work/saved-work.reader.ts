import type { SavedWork } from '#contracts/release/v1/saved_work';
import type { Git } from '#git';
import { mergeBase } from '../git-forge/history.js';

const MOST_LISTED = 100;
const LONGEST_SUBJECT = 200;

/** Describes the latest of the commits, given by ref. Throws if the mirror lacks one. */
export async function readSavedWork(git: Git, refs: Map<string, string>, baseBranch: string) {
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
      ...(await sizeOf(git, `refs/heads/${baseBranch}`, commit)),
    });
  }
  return saved;
}

async function sizeOf(git: Git, base: string, commit: string) {
  const start = (await mergeBase(git, base, commit)) ?? base;
  const summary = await git.run(['diff-tree', '-r', '-M', '--shortstat', start, commit]);
  const count = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  return { files: count('file'), additions: count('insertion'), deletions: count('deletion') };
}
