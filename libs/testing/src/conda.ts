import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { cacheFolder } from '#embedded';

/** conda-forge has these programs for no Linux on Arm, so there the x86 build runs in an emulator. */
const EMULATED = process.platform === 'linux' && process.arch !== 'x64';

interface Source {
  name?: string;
  version: string;
  /** Shell lines that run before each emulated start. */
  preamble?: string[];
}

/** The path of a program on PATH, or else of conda-forge's, which is fetched only once. */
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

/** A script, because a program may call itself by the name that it was started with. */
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
