import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';

export const DISCARDED = '.discarded';

/** Follows no symbolic link. Build tools leave read-only folders, which have to be opened first. */
export async function removeTree(path: string): Promise<void> {
  await execa('chmod', ['-R', 'u+rwX', path], { reject: false });
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Renames a folder first, so that a killed runner leaves it either whole or known as rubbish. */
export async function discardTree(path: string): Promise<void> {
  const discarded = path + DISCARDED;
  if (existsSync(discarded)) await removeTree(discarded);
  if (!existsSync(path)) return;
  await rename(path, discarded);
  await removeTree(discarded);
}
