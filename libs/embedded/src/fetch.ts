import { chmod, mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { run, unpackPackage } from './apt.js';
import { type Entry, expand } from './catalogue.js';

const STAGING = '.fetching-';
/** A staging folder of this age is abandoned, since no fetch takes so long. */
const ABANDONED_AFTER_MS = 3_600_000;

type Layout = NonNullable<Entry['unpacked']>;

/**
 * Makes `destination`, with the program in its `bin`. The folder appears by one rename once the
 * program is known to run, so a killed fetch leaves nothing half made and two at once both succeed.
 */
export async function fetchProgram(aptPackage: string, layout: Layout, destination: string) {
  const cache = dirname(destination);
  if (await mkdir(cache, { recursive: true })) await chmod(cache, 0o755);
  await removeAbandoned(cache);

  const staging = await mkdtemp(join(cache, STAGING));
  try {
    const root = join(staging, 'root');
    await unpackPackage(aptPackage, root, join(staging, 'apt'));
    for (const wrapper of await writeWrappers(root, layout)) {
      await run(wrapper, [layout.versionFlag], staging);
    }
    await rename(root, destination).catch((error: NodeJS.ErrnoException) => {
      const anotherWasFirst = error.code === 'ENOTEMPTY' || error.code === 'EEXIST';
      if (!anotherWasFirst) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function writeWrappers(root: string, { executables, folders = {} }: Layout) {
  const inRoot = (path: string) => `$root/${relative(root, path)}`;
  const libraries = ['usr/lib', 'lib'].flatMap((lib) =>
    ['gnu', 'gnueabihf'].flatMap((abi) => expand(join(root, lib, `*-linux-${abi}`))),
  );
  const variables = Object.entries(folders).map(([name, path]) => `${name}="$root/${path}"`);
  if (libraries.length > 0) variables.push(`LD_LIBRARY_PATH="${libraries.map(inRoot).join(':')}"`);

  const bin = join(root, 'bin');
  await mkdir(bin, { recursive: true });
  await chmod(bin, 0o755);
  return Promise.all(
    executables.map(async (pattern) => {
      const [executable] = expand(join(root, pattern));
      if (!executable) throw new Error(`its package has no ${pattern}`);
      const wrapper = join(bin, basename(executable));
      const lines = [
        '#!/bin/sh',
        'root="${0%/bin/*}"',
        ...variables.map((variable) => `export ${variable}`),
        `exec "${inRoot(executable)}" "$@"\n`,
      ];
      await writeFile(wrapper, lines.join('\n'));
      await chmod(wrapper, 0o755);
      return wrapper;
    }),
  );
}

async function removeAbandoned(cache: string) {
  for (const name of await readdir(cache)) {
    if (!name.startsWith(STAGING)) continue;
    const path = join(cache, name);
    const changed = (await stat(path).catch(() => undefined))?.mtimeMs ?? Date.now();
    if (Date.now() - changed > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
}
