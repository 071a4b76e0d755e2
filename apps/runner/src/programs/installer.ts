import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '#refusal';
import { RunnerFolder } from '../disk/runner-folder.js';
import { BUILT_IN } from './programs.js';

// A program's binary is an optional dependency, and Node 20 runs more than `engines` admits.
const INSTALL =
  'npm install --ignore-scripts --include=optional --engine-strict=false --no-audit'.split(' ');

/** Installs an agent program with npm, and returns its folder, which appears whole or not at all. */
export async function installAgent(
  home: string,
  name: string,
  { progress }: { progress?: (sentence: string) => void } = {},
): Promise<string> {
  const release = BUILT_IN.get(name)?.release;
  if (!release) {
    const known = [...BUILT_IN].flatMap(([each, program]) => (program.release ? [each] : []));
    const sentence = `Yardmaster cannot install an agent program named ${name}; choose one of ${known.join(', ')}, or describe yours under \`programs\` in runner.json.`;
    throw new Refusal('INVALID_ARGUMENT', 'UNKNOWN_PROGRAM', sentence);
  }
  const folder = RunnerFolder.create(home);
  const target = release.folder(folder);
  if (existsSync(target)) return target;

  const {
    title,
    npm,
    version,
    extraPackages = [],
    megabytes,
    start,
    smokeTestArgs,
  } = release.manifest;
  const wanted = [`${npm}@${version}`, ...extraPackages];
  progress?.(`Installing ${title} (${wanted.join(', ')}; about ${megabytes} MB)`);
  const draft = await mkdtemp(join(folder.agents, 'installing-'));
  try {
    await run(title, [...INSTALL, '--global=false', '--prefix', draft, ...wanted]);
    // The program is tried, because npm skips an optional dependency that it could not fetch.
    await run(title, [...start(join(draft, 'node_modules')), ...smokeTestArgs], { HOME: draft });
    await rename(draft, target).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
    return target;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function run(title: string, [program = '', ...args]: string[], env?: NodeJS.ProcessEnv) {
  const options = { env, extendEnv: !env, reject: false };
  const { failed, stderr, code } = await execa(program, args, options);
  if (!failed) return;
  const cause = /^(?:npm error (?!code)|Error: )(.+)/m.exec(stderr)?.[1] ?? `${program}: ${code}`;
  const sentence = `${title} could not be installed (${cause}); check that npm works and reaches its registry, then try again.`;
  throw new Refusal('FAILED_PRECONDITION', 'INSTALL_FAILED', sentence);
}
