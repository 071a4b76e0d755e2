import { existsSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { packagePath } from '#installation';
import { findRecordingTools, readResult, type RecordingTools, RESULT_FILE } from '#recorder';
import { realPaths } from '../sandbox/toolchains.js';

/** The sandbox shows only these parts of the package, whose folder may hold anything in a clone. */
const OWN_CODE = ['package.json', 'bin', 'dist', 'libs/recorder/page'];

/** Without this cache, the system's fonts are indexed again for each recording. */
const FONT_CACHE = '/var/cache/fontconfig';

const LARGEST_RESULT = 1024 * 1024;

/** The tools by their real paths, as `recorderPaths` shows them, or why this machine cannot record. */
export function findTools(): { tools?: RecordingTools; problem?: string } {
  const found = findRecordingTools();
  if ('problem' in found) return found;
  const real = (path: string) => realPaths([path])[0] ?? path;
  return { tools: { chromium: real(found.chromium), ffmpeg: real(found.ffmpeg) } };
}

/** What a sandbox must show for the recorder to run in it. `data` is the runner's folder. */
export function recorderPaths(tools: RecordingTools | undefined, data: string): string[] {
  const searched =
    createRequire(packagePath('package.json')).resolve.paths('playwright-core') ?? [];
  const dependencies = searched.filter((path) => basename(path) === 'node_modules');
  const programs = tools ? [tools.chromium, tools.ffmpeg] : [];
  const holdsData = (folder: string) =>
    folder === sep ||
    realPaths([data, homedir()]).some((path) => (path + sep).startsWith(folder + sep));
  // A browser needs the files beside it.
  const beside = programs.map((path) => dirname(path)).filter((folder) => !holdsData(folder));
  const code = OWN_CODE.map((name) => packagePath(name));
  return [...code, ...dependencies, ...beside, ...programs, FONT_CACHE].filter(existsSync);
}

/**
 * The repository's app could write to this folder, and a link there would lead out of the sandbox.
 * So once its processes have ended, all but plain files are removed, before anything is read.
 */
export async function readOutputs(folder: string) {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const stats = await lstat(path);
    const plain = stats.isFile() && (name !== RESULT_FILE || stats.size <= LARGEST_RESULT);
    if (!plain && !stats.isDirectory()) await rm(path);
  }
  return readResult(folder);
}
