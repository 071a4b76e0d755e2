import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';

export const DISCARDED = '.discarded';

/** This follows no symbolic link. Build tools leave read-only folders, so it makes them writable. */
export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => execa('chmod', ['-R', 'u+rwX', path], { reject: false }).then(remove));
}

/** Renames a folder before removing it, so that a killed runner leaves it whole or marked as discarded. */
export async function discardTree(path: string): Promise<void> {
  const discarded = path + DISCARDED;
  if (existsSync(discarded)) await removeTree(discarded);
  if (!existsSync(path)) return;
  await rename(path, discarded);
  await removeTree(discarded);
}
