import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { CERTIFICATES, type Environment, pickVariables } from './environment.js';

/**
 * What programs need beside their `bin` folder. The folder above is not shown whole, because it
 * may be `~/.cargo` or `~/.local`, which hold logins too. A git that was fetched lies in `usr`.
 */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'usr'];

/** Version managers, which look for their folder in HOME unless a variable names it. */
const MANAGERS = {
  ASDF_DATA_DIR: '.asdf',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  RUSTUP_HOME: '.rustup',
  VOLTA_HOME: '.volta',
};

export function realPaths(paths: string[]): string[] {
  const present = paths.filter((path) => isAbsolute(path) && existsSync(path));
  return [...new Set(present.map((path) => realpathSync(path)))];
}

/** The operator's tools: the paths that a job has to read, and the variables that lead to them. */
export function findToolchains(): { paths: string[]; env: Environment } {
  const bins = realPaths([...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath)]);
  const beside = bins
    .filter((bin) => dirname(bin) !== realPaths([homedir()])[0])
    .flatMap((bin) => BESIDE_BIN.map((name) => join(dirname(bin), name)));
  const managers = Object.entries(MANAGERS).flatMap(([variable, usual]) =>
    realPaths([process.env[variable] ?? join(homedir(), usual)]).map(
      (path) => [variable, path] as const,
    ),
  );
  return {
    paths: realPaths([
      ...bins,
      ...beside,
      ...managers.map(([, path]) => path),
      ...Object.values(pickVariables(CERTIFICATES)),
    ]),
    env: { PATH: bins.join(delimiter), ...Object.fromEntries(managers) },
  };
}
