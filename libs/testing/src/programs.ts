import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { cacheFolder } from '#embedded';
import { packagePath } from '#installation';

/** conda-forge has these programs for no Linux on Arm, so there the x86 build runs in an emulator. */
const EMULATED = process.platform === 'linux' && process.arch !== 'x64';

interface Source {
  name?: string;
  version: string;
  /** Shell lines that run before each emulated start. */
  preamble?: string[];
}

export const provideClaude = (home: string) => provideProgram(home, 'claude');

/** Gives a Yardmaster home a real agent program, which is fetched from npm only the first time. */
export async function provideProgram(home: string, name: string) {
  const cache = packagePath('node_modules/.cache/yardmaster');
  const install = [packagePath('bin/yardmaster.js'), 'agent', 'install', name];
  await execa(process.execPath, install, { env: { YARDMASTER_HOME: cache } });
  const [cached, agents] = [join(cache, 'runner/agents'), join(home, 'runner/agents')];
  await mkdir(agents, { recursive: true, mode: 0o700 });
  for (const folder of await readdir(cached)) {
    if (folder.startsWith(`${name}-`)) await symlink(join(cached, folder), join(agents, folder));
  }
}

/**
 * Returns the path of a program. If it is not on PATH, conda-forge's build is fetched once and
 * cached.
 */
export async function provideFromConda(
  program: string,
  { name = program, version, preamble = [] }: Source,
) {
  const installed = which.sync(program, { nothrow: true });
  if (installed) return installed;

  const prefix = join(cacheFolder(), `${name}-${version}-${process.arch}`);
  if (!existsSync(join(prefix, 'bin', program)))
    await fetchInto(prefix, program, `${name}=${version}`);
  return EMULATED ? emulate(prefix, program, preamble) : join(prefix, 'bin', program);
}

async function fetchInto(prefix: string, program: string, spec: string) {
  const args = [
    ...['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'],
    ...(EMULATED ? ['--platform', 'linux-64', '--no-deps', 'sysroot_linux-64'] : []),
    spec,
  ];
  const { failed, shortMessage, stderr } = await execa('micromamba', args, { reject: false });
  if (!failed) return;
  throw new Error(
    `${program} could not be fetched (${stderr || shortMessage}); put it on PATH, or install micromamba and run: micromamba ${args.join(' ')}`,
  );
}

/** Writes a wrapper script, because a program may call itself by the name that it was started with. */
async function emulate(prefix: string, program: string, preamble: string[]) {
  const emulator = which.sync('qemu-x86_64-static', { nothrow: true });
  if (!emulator) {
    throw new Error(
      `The ${program} from conda-forge needs an x86 emulator here; put one on PATH, or run: sudo apt-get install qemu-user-static`,
    );
  }
  const script = join(prefix, program);
  const lines = [
    '#!/bin/sh',
    ...preamble,
    `exec '${emulator}' -0 "$0" -L '${prefix}/x86_64-conda-linux-gnu/sysroot' '${prefix}/bin/${program}' "$@"`,
  ];
  await writeFile(script, `${lines.join('\n')}\n`, { mode: 0o755 });
  return script;
}
