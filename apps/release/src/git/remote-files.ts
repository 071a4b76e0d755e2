import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Git, type Remote } from '#git';
import { ANSWER_WITHIN_MS } from './remote-refs.js';
import { refuseUnreachable } from './repository-lookup.js';

const LONGEST_TEXT = 256 * 1024;

/** Reads the start of each of these files that the base branch has, without a checkout. */
export async function readFiles(remote: Remote, baseBranch: string, paths: string[]) {
  const { url } = remote;
  if (isAbsolute(url)) return readFrom(new Git(url), baseBranch, paths);

  const git = new Git(await mkdtemp(join(tmpdir(), 'yardmaster-inspect-')), remote);
  try {
    const shallow = ['--bare', '--depth=1', '--filter=blob:none', `--branch=${baseBranch}`];
    await git.run(['clone', ...shallow, '--', url, '.'], { timeoutMs: ANSWER_WITHIN_MS });
    return await readFrom(git, baseBranch, paths);
  } catch (error) {
    return refuseUnreachable(url)(error);
  } finally {
    await rm(git.folder, { recursive: true, force: true });
  }
}

async function readFrom(git: Git, branch: string, paths: string[]) {
  const listed = await git.run(['ls-tree', `refs/heads/${branch}`, '--', ...paths]);
  const texts = new Map<string, string>();
  for (const [, blob = '', path = ''] of listed.matchAll(/^\d+ blob (\w+)\t(.+)$/gm)) {
    const options = { cutAfter: LONGEST_TEXT, fetches: true };
    texts.set(path, await git.run(['cat-file', 'blob', blob], options));
  }
  return texts;
}
