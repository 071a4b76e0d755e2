import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { CERTIFICATES, type Environment, pickVariables } from './environment.js';
import { findMise } from './mise.js';
import { loginsAmongTools, toolFolders, uvPythons, within } from './tool-folders.js';

/** Version managers, which look for their folder in HOME unless a variable names it. */
const MANAGERS = {
  ASDF_DATA_DIR: '.asdf',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  RUSTUP_HOME: '.rustup',
  VOLTA_HOME: '.volta',
};

/** A job starts many sandboxes within this time, and they share one search for logins. */
const LOGINS_KEPT_MS = 2000;

/** The operator's tools. */
export interface Toolchains {
  /** What a job has to read. These hold no symbolic link. */
  paths: string[];
  /** Other spellings of those paths, which scripts and links use, as where /home is itself a link. */
  aliases: { path: string; target: string }[];
  /** Files within those paths that no job may read. A tool that is installed later may add one. */
  logins(): string[];
  env: Environment;
}

export function realPaths(paths: string[]): string[] {
  const present = paths.filter((path) => isAbsolute(path) && existsSync(path));
  return [...new Set(present.map((path) => realpathSync(path)))];
}

/** `readable` are the further paths that the operator shows. `workspace` is where a job finds its checkout. */
export function findToolchains(readable: string[], workspace: string): Toolchains {
  const mise = findMise(workspace);
  const bins = realPaths([
    ...(process.env.PATH ?? '').split(delimiter).flatMap((bin) =>
      // A version that the operator has chosen comes before the system's, as it does in their shell.
      /mise\/shims\/?$/.test(bin) ? [bin, ...mise.bins] : bin,
    ),
    dirname(process.execPath),
    ...mise.bins,
  ]);
  const managers = Object.entries(MANAGERS).flatMap(([variable, usual]) =>
    realPaths([process.env[variable] ?? join(homedir(), usual)]).map(
      (path) => [variable, path] as const,
    ),
  );
  const spelled = [...new Set([...toolFolders(bins), ...readable])];
  // On PATH, uv finds the operator's interpreters, and still has a folder of its own to write to.
  const pythons = realPaths(within([uvPythons()], ['*/bin'])).sort((a, b) =>
    b.localeCompare(a, 'en', { numeric: true }),
  );
  let found = { logins: [] as string[], until: 0 };
  return {
    paths: realPaths([
      ...spelled,
      ...managers.map(([, path]) => path),
      ...Object.values(pickVariables(CERTIFICATES)),
    ]),
    aliases: spelled.flatMap((path) =>
      realPaths([path]).flatMap((target) => (target === path ? [] : { path, target })),
    ),
    logins() {
      if (Date.now() > found.until) {
        found = { logins: loginsAmongTools(), until: Date.now() + LOGINS_KEPT_MS };
      }
      return found.logins;
    },
    env: {
      PATH: [...new Set([...bins, ...pythons])].join(delimiter),
      ...Object.fromEntries(managers),
      ...mise.env,
    },
  };
}
