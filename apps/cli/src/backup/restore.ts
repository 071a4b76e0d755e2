import { createReadStream, existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { discardStream } from '#bus';
import type { Migration } from '#database';
import { SERVICE_NAMES, VERSION } from '#installation';
import { platformMigrations } from '#service';
import { Environment, readNats } from '#settings';
import { HOME, inHome } from '../home/files.js';
import { currentKey, ensureSecrets, secretsFile } from '../home/secrets.js';
import { liveState, stateFile } from '../home/state.js';
import { readTextFile } from '../input/text-file.js';
import { loadMigrations } from '../processes/services.js';
import { ArchiveReader, type Manifest, matchesKey, type Schema } from './archive.js';
import { clientOf, type ServiceDatabase, withDatabases } from './databases.js';
import { isConfigured, withPrivatePostgres } from './private-postgres.js';
import { clearSchema, firstUsedTable, loadSchema } from './schema-loader.js';

const LARGEST_KEY_FILE = 64 * 1024;

/** `-` is standard input. Nothing is committed until the whole file has been read and found sound. */
export async function restore(file: string, keyFile?: string) {
  if (liveState()) {
    throw new Error(
      `Yardmaster is running in ${HOME}; restore into an empty installation, by setting YARDMASTER_HOME to a new folder.`,
    );
  }
  const archive =
    file === '-'
      ? new ArchiveReader(process.stdin, 'The input')
      : new ArchiveReader(createReadStream(file), file);
  const manifest = await archive.manifest();
  const schemas = await Promise.all(
    manifest.schemas.map((schema) => withMigrations(schema, manifest)),
  );
  const key = await keyOf(manifest, keyFile);

  const load = (env: NodeJS.ProcessEnv) =>
    withDatabases(env, async (databases) => {
      for (const database of databases) await beginIfEmpty(database);
      for (const { schema, migrations } of schemas) {
        await loadSchema(clientOf(databases, schema.service), schema, migrations, archive);
      }
      await archive.end();
      await discardEvents(env);
      if (key !== currentKey()) secretsFile.write({ ...ensureSecrets(), encryptionKey: key });
      await commitAll(databases);
    });
  await (isConfigured() ? load(process.env) : withPrivatePostgres(load));
  return { time: manifest.time, version: manifest.version };
}

async function withMigrations(schema: Schema, { version }: Manifest) {
  const newer = new Error(
    `This backup is from a newer Yardmaster (${version}) than this one (${VERSION}); upgrade, and restore it then.`,
  );
  const service = SERVICE_NAMES.find((name) => name === schema.service);
  const release = (text: string) => text.replace(/[-+].*/, '');
  if (!service || release(version).localeCompare(release(VERSION), 'en', { numeric: true }) > 0) {
    throw newer;
  }
  const known = [...platformMigrations, ...(await loadMigrations(service))];
  const migrations = schema.migrations.map((name): Migration => {
    const migration = known.find((each) => each.name === name);
    if (!migration) throw newer;
    return migration;
  });
  return { schema, migrations };
}

async function keyOf(manifest: Manifest, keyFile?: string): Promise<string> {
  const own = currentKey();
  const key = keyFile ? await readKeyFile(keyFile) : own;
  if (!key || !matchesKey(manifest, key)) {
    throw new Error(
      `${key ? 'This is not' : 'A restore needs'} the encryption key of the installation that was backed up; give that with --key-file or YARDMASTER_ENCRYPTION_KEY.`,
    );
  }
  if (key === own) return key;
  if (process.env.YARDMASTER_ENCRYPTION_KEY) {
    throw new Error(
      `YARDMASTER_ENCRYPTION_KEY is not the key in ${keyFile}, and the server would use it; unset it, or set it to that key.`,
    );
  }
  if (existsSync(stateFile.path)) {
    throw new Error(
      `${HOME} has been used with another encryption key, which would be lost; set YARDMASTER_HOME to a new folder.`,
    );
  }
  return key;
}

/** The file holds the key alone, or is a copy of secrets.json. */
async function readKeyFile(path: string): Promise<string> {
  const text = await readTextFile(resolve(path), LARGEST_KEY_FILE);
  return /"encryptionKey":\s*"([^"]+)"/.exec(text)?.[1] ?? text.trim();
}

async function beginIfEmpty({ client, services, url }: ServiceDatabase): Promise<void> {
  const { host, pathname } = new URL(url);
  const place = isConfigured() ? `The database ${host}${pathname}` : `The installation in ${HOME}`;
  await client.query('BEGIN');
  for (const service of services) {
    // This is the migration lock, so a service that starts meanwhile waits for the restore.
    await client.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [
      `migrate ${service}`,
    ]);
    const used = await firstUsedTable(client, service);
    if (!used) continue;
    throw new Error(
      `${place} is not empty (see ${service}.${used}), and a restore overwrites nothing; use a new ${isConfigured() ? 'database' : 'YARDMASTER_HOME'}.`,
    );
  }
}

/** Events from after the backup have higher versions, and would overwrite the restored state. */
async function discardEvents(env: NodeJS.ProcessEnv): Promise<void> {
  if (!env.YARDMASTER_NATS_URL) {
    return rm(inHome('nats', 'jetstream'), { recursive: true, force: true });
  }
  const nats = readNats(new Environment(env));
  const discarded = await discardStream(nats).catch((error: Error) => {
    throw new Error(
      `NATS cannot be used (${error.message}), and its old events must go; start it, or correct YARDMASTER_NATS_URL.`,
    );
  });
  if (discarded) return;
  throw new Error(
    `Services are reading the stream "${nats.prefix}"; stop them, or give the restored installation another YARDMASTER_NATS_PREFIX.`,
  );
}

/** If one database fails to commit, those before it are emptied again. */
async function commitAll(databases: ServiceDatabase[]): Promise<void> {
  for (const [index, database] of databases.entries()) {
    await database.client.query('COMMIT').catch(async (error: unknown) => {
      for (const { client, services } of databases.slice(0, index)) {
        for (const service of services) await clearSchema(client, service);
      }
      throw error;
    });
  }
}
