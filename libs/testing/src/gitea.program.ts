import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { cacheFolder } from '#embedded';

const VERSION = '1.25.5';

/** conda-forge has no Gitea for Linux on Arm, so there the x86 build runs in an emulator. */
const EMULATED = process.platform === 'linux' && process.arch !== 'x64';

/** The path of the `gitea` on PATH, or else of conda-forge's, which is fetched only once. */
export async function provideGitea() {
  const installed = which.sync('gitea', { nothrow: true });
  if (installed) return installed;

  const prefix = join(cacheFolder(), `gitea-${VERSION}-${process.arch}`);
  const program = join(prefix, 'bin', 'gitea');
  if (!existsSync(program)) await fetchInto(prefix);
  return EMULATED ? emulate(program, prefix) : program;
}

async function fetchInto(prefix: string) {
  const args = [
    ...['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'],
    ...(EMULATED ? ['--platform', 'linux-64', '--no-deps', 'sysroot_linux-64'] : []),
    `gitea=${VERSION}`,
  ];
  const { failed, shortMessage, stderr } = await execa('micromamba', args, { reject: false });
  if (!failed) return;
  throw new Error(
    `Gitea could not be fetched (${stderr || shortMessage}); put a gitea on PATH, or install micromamba and run: micromamba ${args.join(' ')}`,
  );
}

/** Gitea's git hooks call it by the name that it was started with, so that has to be a script. */
async function emulate(program: string, prefix: string) {
  const emulator = which.sync('qemu-x86_64-static', { nothrow: true });
  if (!emulator) {
    throw new Error(
      'The Gitea from conda-forge needs an x86 emulator here; put a gitea on PATH, or run: sudo apt-get install qemu-user-static',
    );
  }
  const script = join(prefix, 'gitea');
  const lines = [
    '#!/bin/sh',
    // Each start takes seconds. The update hook only guards refs/pull, which no test pushes to,
    // and Gitea's own pushes need no hook at all.
    '[ "$1" = hook ] && { [ "$3" = update ] || [ "$GITEA_INTERNAL_PUSH" = true ]; } && exit 0',
    `exec '${emulator}' -0 "$0" -L '${prefix}/x86_64-conda-linux-gnu/sysroot' '${program}' "$@"`,
  ];
  await writeFile(script, `${lines.join('\n')}\n`, { mode: 0o755 });
  return script;
}
