import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '#rpc';
import { RunnerFolder } from '../disk/runner.folder.js';
import { adapterFolder, CLAUDE_ADAPTER } from './claude.program.js';

// The adapter asks for Node 22 and works on 20. Claude Code itself is an optional dependency of it.
const INSTALL = 'install --ignore-scripts --include=optional --engine-strict=false --no-audit';

/** Installs an agent program with npm, and returns its folder, which appears whole or not at all. */
export async function installAgent(
  home: string,
  name: string,
  { progress }: { progress?: (sentence: string) => void } = {},
): Promise<string> {
  if (name !== 'claude') {
    throw new Refusal(
      'INVALID_ARGUMENT',
      'UNKNOWN_PROGRAM',
      `Yardmaster cannot install an agent program named ${name}; the one it knows is claude.`,
    );
  }
  const folder = RunnerFolder.create(home);
  const target = adapterFolder(folder);
  if (existsSync(target)) return target;

  const wanted = `${CLAUDE_ADAPTER.name}@${CLAUDE_ADAPTER.version}`;
  progress?.(`Installing Claude Code (${wanted}, about 400 MB)`);
  const draft = await mkdtemp(join(folder.agents, 'installing-'));
  try {
    await run('npm', [...INSTALL.split(' '), '--global=false', '--prefix', draft, wanted]);
    // npm passes over an optional dependency that it could not fetch.
    const entry = join(draft, 'node_modules', CLAUDE_ADAPTER.name, 'dist/index.js');
    await run(process.execPath, [entry, '--cli', '--version'], { HOME: draft });
    await rename(draft, target).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
    return target;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function run(program: string, args: string[], env?: NodeJS.ProcessEnv): Promise<void> {
  const { failed, stderr, code } = await execa(program, args, {
    env,
    extendEnv: !env,
    reject: false,
  });
  if (!failed) return;
  const cause = /^(?:npm error (?!code)|Error: )(.+)/m.exec(stderr)?.[1] ?? `${program}: ${code}`;
  throw new Refusal(
    'FAILED_PRECONDITION',
    'INSTALL_FAILED',
    `Claude Code could not be installed (${cause}); check that npm works and reaches its registry, then try again.`,
  );
}
