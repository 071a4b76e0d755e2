import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Git } from '#git';
import { hasGitLfs } from '../repositories/lfs.js';
import type { Checkout } from './checkout.js';

export const NO_PUSH = 'yardmaster-pushes-your-commits-for-you';

/** The filter that `git lfs install` sets. Content that the runner has not fetched stays a pointer. */
const LFS = `[filter "lfs"]
clean = git-lfs clean -- %f
smudge = git-lfs smudge -- %f
process = git-lfs filter-process
required = true
[lfs]
skipdownloaderrors = true
`;

export const quoted = (value: string) =>
  `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

export const excludesOf = ({ configPath }: Checkout) => join(configPath, 'exclude');

/** Writes the settings of a checkout: `system` for any repository in it, `origin` for itself. */
export function writeGitConfig(checkout: Checkout): void {
  const { configPath, origin } = checkout;
  const { name, email } = origin.committer;
  const system = `[user]
name = ${quoted(name)}
email = ${quoted(email)}
${hasGitLfs() ? LFS : ''}`;
  // Tools that read origin's URL get the real one, while a fetch goes to the mirror.
  // The system settings are repeated, because Gemini CLI switches them off for its commands.
  const own = `${system}[url ${quoted(pathToFileURL(origin.mirror.path).href)}]
insteadOf = ${quoted(origin.repository.url)}
[remote "origin"]
pushurl = ${NO_PUSH}
[core]
excludesFile = ${quoted(excludesOf(checkout))}
[gc]
auto = 0
`;
  for (const path of [configPath, origin.submodulesPath]) mkdirSync(path, { recursive: true });
  writeFileSync(join(configPath, 'system'), system);
  writeFileSync(join(configPath, 'origin'), own);
}

/** Writes the ignore rules beyond `.gitignore`: a local repository's own, and `folders`. */
export async function writeExcludes(checkout: Checkout, folders: string[] = []): Promise<void> {
  const patterns = folders.map((folder) => `/${folder.replace(/[\\*?[]/g, '\\$&')}`);
  const rules = [...(await localExcludes(checkout.origin.repository.url)), ...patterns];
  await writeFile(excludesOf(checkout), `${rules.join('\n')}\n`, 'latin1');
}

async function localExcludes(url: string): Promise<string[]> {
  if (!isAbsolute(url)) return [];
  const git = new Git(url);
  const usual = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git/ignore');
  const own = join(url, '.git/info/exclude');
  const files = await Promise.all([
    git.run(['config', '--type=path', '--default', usual, 'core.excludesFile']),
    existsSync(own) ? own : git.run(['rev-parse', '--git-path', 'info/exclude']),
  ]);
  const read = (file: string) => readFile(resolve(url, file), 'latin1').catch(() => '');
  return (await Promise.all(files.map(read))).map((text) => text.replace(/^\xef\xbb\xbf/, ''));
}
