import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { text } from 'node:stream/consumers';
import type { RefusedHost } from '#contracts/dispatcher/v1/job';
import type { FilledFile, KeptInstallSpec } from '../holder-protocol.js';
import { StateFile } from '../state-file.js';

/** What an install has made, as the topmost paths that hold none of its inputs. */
export interface Contents extends Record<'workspace' | 'home', string[]> {
  /** The hosts that it was refused. It may be incomplete without them. */
  refused: RefusedHost[];
}

export const contentsOf = (result: string) =>
  new StateFile<Contents>(join(result, 'contents.json'));

/** Takes the secrets out of a finished install, and lists the rest. Returns the files that it removed. */
export async function finishResult(
  { draft, inputs, secrets }: KeptInstallSpec,
  files: FilledFile[],
  refused: RefusedHost[],
) {
  const holding = await filesHolding(secrets, draft);
  for (const path of holding) rmSync(join(draft, path), { force: true });

  const given = new Set([...inputs, ...files.map(({ path }) => path)]);
  const folders = new Set(inputs.flatMap(foldersAbove));
  const made = (folder: string): string[] =>
    readdirSync(join(draft, 'workspace', folder), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (folders.has(path)) return entry.isDirectory() ? made(path) : [];
      return given.has(path) || entry.name === '.git' ? [] : [path];
    });
  const home = readdirSync(join(draft, 'home')).filter((name) => !given.has(`~/${name}`));
  contentsOf(draft).write({ workspace: made(''), home, refused });
  const named = holding.map((path) => path.replace(/^workspace\//, '').replace(/^home/, '~'));
  return named.filter((path) => !files.some((file) => file.path === path));
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

/** grep follows no link here. A secret of several lines is found by its longest, since "}" is in any file. */
async function filesHolding(secrets: string[], folder: string): Promise<string[]> {
  if (secrets.length === 0) return [];
  const longestLine = (secret: string) =>
    secret
      .split(/\r?\n/)
      .reduce((longest, line) => (line.length > longest.length ? line : longest));
  // The install may have left folders that cannot be read or changed, as Go's are.
  const script = 'chmod -R u+rwX . && grep -rlFZ -D skip -f - workspace home';
  const grep = spawn('sh', ['-c', script], { cwd: folder, env: { ...process.env, LC_ALL: 'C' } });
  grep.stdin.on('error', () => undefined).end(secrets.map(longestLine).join('\n'));
  const [found, said, [code]] = await Promise.all([
    text(grep.stdout),
    text(grep.stderr),
    once(grep, 'exit') as Promise<[number]>,
  ]);
  if (code > 1 || said) throw new Error(`it could not search an install for secrets: ${said}`);
  return found.split('\0').filter(Boolean);
}
