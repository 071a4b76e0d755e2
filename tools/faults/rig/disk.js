import { execa } from 'execa';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const MIB = 1024 * 1024;
const SIZE_MIB = 128;

/** Gives a folder a small disk of its own. Returns nothing where this user may not mount one. */
export async function mountDisk(folder) {
  const args = ['-t', 'tmpfs', '-o', `size=${SIZE_MIB}m`, 'tmpfs', folder];
  if ((await execa('mount', args, { reject: false })).failed) return undefined;
  const ballast = join(folder, 'ballast');
  return {
    fill: () =>
      writeFile(ballast, Array(SIZE_MIB).fill(Buffer.alloc(MIB)), { flag: 'a' }).catch((error) => {
        if (error.code !== 'ENOSPC') throw error;
      }),
    free: () => rm(ballast),
    unmount: () => execa('umount', ['--lazy', folder]),
  };
}
