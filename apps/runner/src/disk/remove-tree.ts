import { execa } from 'execa';
import { rm } from 'node:fs/promises';

/** Follows no symbolic link. Build tools leave read-only folders, which have to be opened first. */
export async function removeTree(path: string): Promise<void> {
  await execa('chmod', ['-R', 'u+rwX', path], { reject: false });
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}
