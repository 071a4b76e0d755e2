import envPaths from 'env-paths';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { Refusal } from '#refusal';
import { CATALOGUE, expand, type ProgramName } from './catalogue.js';
import { fetchProgram } from './fetch.js';

/** A service or an ordinary user often lacks these on PATH. */
const USUAL_FOLDERS = [
  '/usr/local/bin',
  '/usr/bin',
  '/usr/sbin',
  '/opt/homebrew/bin',
  '/home/linuxbrew/.linuxbrew/bin',
];

export interface Program {
  /** The program at this path runs in any environment, with no variables set. */
  path: string;
  /** For a fetched program, the folder with everything it needs, which a sandbox has to show. */
  cacheFolder?: string;
}

export type Progress = (sentence: string) => void;

/** The installed program, or else the one in the cache. It never fetches. */
export function findProgram(name: ProgramName): Program | undefined {
  return copiesOf(name)[0];
}

/** Like `findProgram`, but fetches a missing program, or refuses with the command to install it. */
export async function ensureProgram(
  name: ProgramName,
  { progress }: { progress?: Progress } = {},
): Promise<Program> {
  const found = findProgram(name);
  if (found) return found;

  const { apt, unpacked } = CATALOGUE[name];
  if (!unpacked || !which.sync('apt-get', { nothrow: true })) throw missing(name);
  progress?.(`Fetching ${name} into ${cacheFolder()} (only this once)`);
  const cached = cachedCopy(name);
  try {
    await fetchProgram(apt, unpacked, cached.cacheFolder);
  } catch (error) {
    throw missing(name, ` and could not be fetched (${(error as Error).message})`);
  }
  return cached;
}

/** The command that installs a program on this machine, if one does. */
export function installCommand(name: ProgramName): string | undefined {
  const { apt, brew } = CATALOGUE[name];
  if (process.platform === 'darwin') return brew && `brew install ${brew}`;
  const sudo = process.getuid?.() === 0 ? '' : 'sudo ';
  return `${sudo}apt-get update && ${sudo}apt-get install ${apt}`;
}

/** Every usable copy of a program, the preferred one first. */
export function copiesOf(name: ProgramName): Program[] {
  const path = [process.env.PATH, ...USUAL_FOLDERS].filter(Boolean).join(delimiter);
  const cached = cachedCopy(name);
  const installed = [
    ...(which.sync(name, { path, all: true, nothrow: true }) ?? []),
    ...(CATALOGUE[name].places ?? []).flatMap(expand),
  ].filter((found) => found !== cached.path);
  return [...[...new Set(installed)].map((found) => ({ path: resolve(found) })), cached].filter(
    (copy) => existsSync(copy.path) && (name !== 'postgres' || existsSync(initdbOf(copy))),
  );
}

/** The `initdb` on PATH may be of another version; the one beside the real program is not. */
export function initdbOf(postgres: Program): string {
  return join(dirname(realpathSync(postgres.path)), 'initdb');
}

function cachedCopy(name: ProgramName): Required<Program> {
  const folder = join(cacheFolder(), `${name}-${process.arch}`);
  return { path: join(folder, 'bin', name), cacheFolder: folder };
}

export function cacheFolder(): string {
  if (process.env.YARDMASTER_CACHE) return resolve(process.env.YARDMASTER_CACHE);
  // Root runs Postgres as another user, who could not read a program in root's home folder.
  if (process.getuid?.() === 0 && process.platform === 'linux') return '/var/cache/yardmaster';
  return envPaths('yardmaster', { suffix: '' }).cache;
}

function missing(name: ProgramName, detail = ''): Refusal {
  const command = installCommand(name);
  return new Refusal(
    'FAILED_PRECONDITION',
    'PROGRAM_MISSING',
    command
      ? `${name} is not installed${detail}; install it with: ${command}`
      : `${name} does not exist for this system; use a Linux machine for what needs it.`,
  );
}
