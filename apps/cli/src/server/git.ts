import { execa } from 'execa';
import { delimiter, dirname } from 'node:path';
import { installCommand, type Program } from '#embedded';

/** The first with `merge-tree --write-tree`, by which branches merge without a checkout. */
const OLDEST = '2.38';

/** Returns its version, and puts it where the processes started from here will find it by name. */
export async function useGit({ path }: Program): Promise<string> {
  const { stdout } = await execa(path, ['--version']);
  const version = /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0] ?? '0';
  if (version.localeCompare(OLDEST, 'en', { numeric: true }) < 0) {
    throw new Error(
      `${path} is git ${version}, and merging needs ${OLDEST} or later; put a newer one first on PATH (try: ${installCommand('git')}).`,
    );
  }
  const folders = process.env.PATH?.split(delimiter) ?? [];
  if (!folders.includes(dirname(path))) {
    process.env.PATH = [...folders, dirname(path)].join(delimiter);
  }
  return version;
}
