import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { REGISTRY_VARIABLES, type RegistryKind } from '#job-environment';
import { type Environment, pickVariables } from '../sandbox/environment.js';
import { entryOfUrl } from './rules.js';

/** A shorter one would be found in ordinary text. */
const SHORTEST_PASSWORD = 12;

const FURTHER_VARIABLES = ['PIP_EXTRA_INDEX_URL', 'UV_INDEX', 'UV_INDEX_URL', 'UV_EXTRA_INDEX_URL'];

/** The settings files of the runner's user and of the machine, the more particular first. */
const SETTINGS = [
  {
    kind: 'npm',
    line: /^\s*registry\s*=\s*["']?([^\s"']+)/m,
    files: [
      join(homedir(), '.npmrc'),
      join(dirname(process.execPath), '../etc/npmrc'),
      '/etc/npmrc',
    ],
  },
  {
    kind: 'pypi',
    line: /^\s*index[-_]url\s*[=:]\s*(\S+)/m,
    files: [
      join(homedir(), '.config/pip/pip.conf'),
      join(homedir(), '.pip/pip.conf'),
      '/etc/pip.conf',
    ],
  },
];

/** The variables that point each kind's tools at a URL. */
export function registryVariables(urls: Record<string, string>): Environment {
  return Object.fromEntries(
    Object.entries(urls).flatMap(([kind, url]) =>
      // Corepack and Yarn add a "/" of their own.
      (REGISTRY_VARIABLES[kind as RegistryKind] ?? []).map((name) => [
        name,
        url.replace(/\/$/, ''),
      ]),
    ),
  );
}

/** The registries that this runner is configured with: their variables for a job, their hosts, and any passwords in those variables. */
export function runnerRegistries(): { env: Environment; hosts: string[]; passwords: string[] } {
  const given = pickVariables([...Object.values(REGISTRY_VARIABLES).flat(), ...FURTHER_VARIABLES]);
  const urls = SETTINGS.flatMap(({ kind, line, files }) => {
    // Only the address is taken from a file. A login in it is a person's own.
    const inFiles = files
      .filter((file) => existsSync(file))
      .map((file) => line.exec(readFileSync(file, 'utf8'))?.[1]?.replace(/\/\/[^/]*@/, '//'));
    const [upper = '', lower = ''] = REGISTRY_VARIABLES[kind as RegistryKind];
    const url = [given[upper], given[lower], ...inFiles].find((each) => entryOfUrl(each ?? ''));
    return url ? [[kind, url] as const] : [];
  });
  const env = { ...registryVariables(Object.fromEntries(urls)), ...given };
  const named = Object.values(env).flatMap((value) => value.match(/https?:\/\/[^\s,|]+/g) ?? []);
  const hosts = named.flatMap((url) => entryOfUrl(url) ?? []);
  const passwords = named
    .map((url) => URL.parse(url)?.password ?? '')
    .filter(({ length }) => length >= SHORTEST_PASSWORD);
  return { env, hosts: [...new Set(hosts)], passwords: [...new Set(passwords)] };
}
