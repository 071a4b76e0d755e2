import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Refusal } from '#refusal';
import { accountFor, createCluster, SUPERUSER } from './postgres-cluster.js';
import { commandLines, endProcesses } from './processes.js';
import { copiesOf, ensureProgram, type Program } from './programs.js';
import { claimFolder, launch, type Server, type ServerOptions } from './server.js';

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  // The path of a Unix socket may be only about 100 bytes long.
  unix_socket_directories: '',
  max_connections: 200,
  shared_buffers: '32MB',
  max_wal_size: '256MB',
  fsync: 'on',
  synchronous_commit: 'on',
  jit: 'off',
  // The default suits spinning disks, and makes Postgres scan small tables long after they have
  // grown.
  random_page_cost: 1.1,
  // GMT is the only zone that Postgres knows on a system without tzdata.
  timezone: 'GMT',
  log_timezone: 'GMT',
  log_checkpoints: 'off',
};

export function postgresUrl({ port, password }: Pick<ServerOptions, 'port' | 'password'>): string {
  return `postgres://${SUPERUSER}:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;
}

/** A private Postgres on loopback. The password is the one that it was first prepared with. */
export async function preparePostgres(options: ServerOptions): Promise<Server> {
  const { port, password, progress } = options;
  const folder = resolve(options.folder);
  const data = join(folder, 'data');
  const preferred = await ensureProgram('postgres', { progress });
  const name = await claimFolder(folder);
  if (!existsSync(data)) {
    progress?.('Creating the database');
    await createCluster(preferred, data, options);
  }
  const { path: program } = await programFor(data);
  const account = await accountFor(data);
  const settings = Object.entries({ cluster_name: name, port, ...SETTINGS }).map(
    ([setting, value]) => `--${setting}=${value}`,
  );

  return {
    url: postgresUrl({ port, password }),
    async start() {
      await endProcesses(new RegExp(`/postgres -D .* --cluster_name=${name} `), 'SIGINT');
      // A backend that is busy outlives a killed server, and keeps the next one from starting.
      await endProcesses(new RegExp(`^postgres: ${name}: `), 'SIGQUIT');
      await removeStaleLock(data);
      return launch({
        title: 'Postgres',
        command: { program, folder: data, account, args: (path) => ['-D', path, ...settings] },
        port,
        log: join(folder, 'postgres.log'),
        readyLine: 'ready to accept connections',
      });
    },
  };
}

/** Only the major version that made a data folder can read it. */
async function programFor(data: string): Promise<Program> {
  const wanted = await readFile(join(data, 'PG_VERSION'), 'utf8').catch((error: Error) => {
    throw new Refusal(
      'FAILED_PRECONDITION',
      'DATABASE_UNREADABLE',
      `${data} cannot be read as a database (${error.message}); start as the user who made it, or restore it from a backup.`,
    );
  });
  const versions = new Set<number>();
  for (const copy of copiesOf('postgres')) {
    const { stdout } = await execa(copy.path, ['--version']);
    const version = Number(/\d+/.exec(stdout)?.[0]);
    if (version === Number(wanted)) return copy;
    versions.add(version);
  }
  throw new Refusal(
    'FAILED_PRECONDITION',
    'POSTGRES_VERSION_DIFFERS',
    `The database in ${data} was made by Postgres ${Number(wanted)}, but this machine has ${[...versions].join(' and ')}; install Postgres ${Number(wanted)} as well, or convert the folder with pg_upgrade.`,
  );
}

/** Postgres believes its lock file as long as any process has that id, as one may after a reboot. */
async function removeStaleLock(data: string) {
  const lock = join(data, 'postmaster.pid');
  const pid = parseInt(await readFile(lock, 'utf8').catch(() => ''));
  const holder = (await commandLines()).get(pid) ?? '';
  if (!/(^|\/)(postgres|postmaster)( |$)/.test(holder)) await rm(lock, { force: true });
}
