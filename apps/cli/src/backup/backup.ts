import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { currentKey } from '../home/secrets.js';
import { stopSignal } from '../processes/stop-signal.js';
import { type Manifest, matchesKey } from './archive.js';
import { withDatabases } from './databases.js';
import { withExistingPostgres } from './private-postgres.js';
import { contentsOf, takeSnapshot } from './snapshot.js';

const PRIVATE_FILE = { mode: 0o600, flush: true };

/** `-` is standard output. A file is written under a temporary name, and renamed when complete. */
export async function backUp(file: string, keyFile?: string) {
  if (file === '-') {
    if (process.stdout.isTTY) throw new Error('A backup is not text; name a file, or redirect it.');
    return { file, ...(await write(() => process.stdout, keyFile)) };
  }
  if (existsSync(file) || resolve(file) === resolve(keyFile ?? '')) {
    throw new Error(`${file} is taken, and a backup overwrites nothing; choose another name.`);
  }
  const temporary = `${file}.${randomUUID().slice(0, 8)}.partial`;
  await writeFile(temporary, '', { ...PRIVATE_FILE, flag: 'wx' }).catch(unwritable(file));
  try {
    const about = await write(() => createWriteStream(temporary, PRIVATE_FILE), keyFile);
    await rename(temporary, file);
    return { file: resolve(file), bytes: (await stat(file)).size, ...about };
  } finally {
    await rm(temporary, { force: true });
  }
}

function write(open: () => Writable, keyFile?: string) {
  const signal = stopSignal();
  return withExistingPostgres((env) =>
    withDatabases(env, async (databases) => {
      const manifest = await takeSnapshot(databases);
      if (keyFile) await saveKey(manifest, keyFile);
      // Most of the bytes are videos, which a higher compression level would not shrink.
      const gzip = createGzip({ level: constants.Z_BEST_SPEED });
      await pipeline(contentsOf(databases, manifest), gzip, open(), { signal }).catch(
        (error: Error) => {
          throw new Error(
            `The backup broke off (${error.message}); put that right, and take another.`,
          );
        },
      );
      return { time: manifest.time, version: manifest.version };
    }),
  );
}

async function saveKey(manifest: Manifest, path: string): Promise<void> {
  const key = currentKey();
  if (!key || !matchesKey(manifest, key)) {
    throw new Error(
      "This shell does not have the server's encryption key; set YARDMASTER_ENCRYPTION_KEY as it is set for the server, or leave out --key-file.",
    );
  }
  if (!existsSync(path)) {
    return writeFile(path, `${key}\n`, { ...PRIVATE_FILE, flag: 'wx' }).catch(unwritable(path));
  }
  if ((await readFile(path, 'utf8').catch(() => '')).includes(key)) return;
  throw new Error(`${path} holds something other than this key; choose another name.`);
}

const unwritable = (path: string) => (error: NodeJS.ErrnoException) => {
  throw new Error(
    `${path} cannot be written (${error.code}); choose a place that you can write to.`,
  );
};
