import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Git } from '#git';

/** Makes an empty folder, and returns its path and a function that removes it. */
export async function scratchFolder() {
  const path = await realpath(await mkdtemp(join(tmpdir(), 'yardmaster-test-')));
  return { path, remove: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) };
}

export interface FirstCommit {
  branch?: string;
  files?: Record<string, string>;
}

/** Makes an ordinary checkout with one commit. */
export async function createRepository(
  folder: string,
  { branch = 'main', files = { 'README.md': '# Test\n' } }: FirstCommit = {},
) {
  await mkdir(folder, { recursive: true });
  const git = new Git(folder);
  await git.run(['init', '--initial-branch', branch]);
  await commitFiles(git, files, 'Start');
  return git;
}

export async function commitFiles(git: Git, files: Record<string, string>, subject = 'Change') {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(git.folder, name)), { recursive: true });
    await writeFile(join(git.folder, name), text);
  }
  await git.run(['add', '--all']);
  await git.run(['commit', '--message', subject]);
  return git.run(['rev-parse', 'HEAD']);
}
