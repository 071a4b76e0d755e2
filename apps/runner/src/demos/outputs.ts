import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readResult, RESULT_FILE, type Result } from '#recorder';

const LARGEST_RESULT = 1024 * 1024;

export const outputOf = ({ scratch }: { scratch: string }) => join(scratch, 'recording');

/**
 * The repository's app could write to this folder, and a link there would lead out of the sandbox.
 * So once its processes have ended, all but plain files are removed, before anything is read.
 */
export async function readOutputs(folder: string): Promise<Result | undefined> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const stats = await lstat(path);
    const plain = stats.isFile() && (name !== RESULT_FILE || stats.size <= LARGEST_RESULT);
    if (!plain && !stats.isDirectory()) await rm(path);
  }
  return readResult(folder);
}
