// A fixture is what one release stored: a home folder, a backup, a workflow file, and the answers
// that the release gave about them. Its tokens and keys were made for it and open nothing else.
import { execa } from 'execa';
import getPort from 'get-port';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { preparePostgres } from '#embedded';
import { type Installation, prepareInstallation } from '#testing';

/** The database and the runner's files hold absolute paths, so a fixture always unpacks to here. */
export const FOLDER = '/tmp/yardmaster-upgrade';
export const ARCHIVES = fileURLToPath(new URL('fixtures', import.meta.url));

export const PATHS = {
  home: join(FOLDER, 'home'),
  repository: join(FOLDER, 'shop'),
  /** Stands for the home folder's `postgres/`, which only one major version of Postgres can read. */
  database: join(FOLDER, 'database.sql'),
  backup: join(FOLDER, 'backup'),
  encryptionKey: join(FOLDER, 'encryption-key'),
  apiKey: join(FOLDER, 'api-key'),
  workflow: join(FOLDER, 'workflow.yaml'),
  answers: join(FOLDER, 'answers.json'),
};

export const CARDS = {
  merged: 'S-1',
  inReview: 'S-2',
  stopped: 'S-3',
  asking: 'S-4',
  red: 'S-5',
  queued: 'S-6',
  dependent: 'S-7',
  epic: 'S-8',
  child: 'S-9',
  archived: 'S-10',
  suggested: 'S-11',
  analysis: 'S-12',
  parked: 'S-13',
};

/** A fixture gets older than any retention period. */
const KEEP_ALL = Object.fromEntries(
  ['AUDIT', 'TRANSCRIPT', 'DEMO', 'JOB'].map((kind) => [`YARDMASTER_${kind}_DAYS`, '36500']),
);

export function installationAt(home: string, program?: string): Promise<Installation> {
  const env = { ...KEEP_ALL, YARDMASTER_HOME: home };
  return prepareInstallation({ embedded: true, env, program });
}

/** Starts the home folder's private Postgres by itself. */
export async function withPrivatePostgres(use: (url: string) => Promise<unknown>): Promise<void> {
  const { postgresPassword: password } = z
    .object({ postgresPassword: z.string() })
    .parse(JSON.parse(await readFile(join(PATHS.home, 'secrets.json'), 'utf8')));
  const port = await getPort({ host: '127.0.0.1' });
  const server = await preparePostgres({ folder: join(PATHS.home, 'postgres'), port, password });
  const running = await server.start();
  await use(server.url).finally(() => running.stop());
}

/** What the CLI says about everything that is stored, by command. */
export async function readEverything(installation: Installation) {
  const commands = [
    'project show S',
    'secret list S',
    'key list',
    'member list S',
    'demo settings S',
    `card diff ${CARDS.inReview}`,
    `card report ${CARDS.analysis}`,
    ...[CARDS.merged, CARDS.inReview, CARDS.red].flatMap((card) =>
      ['checks', 'evidence', 'demos'].map((read) => `card ${read} ${card}`),
    ),
    ...Object.values(CARDS).flatMap((card) =>
      ['show', 'history', 'log'].map((read) => `card ${read} ${card}`),
    ),
  ];
  const answers: Record<string, unknown> = {};
  for (const command of commands) answers[command] = await installation.cli(...command.split(' '));

  const video = join(installation.folder, 'video.mp4');
  await installation.cli('card', 'demos', CARDS.inReview, '--save', video);
  answers.video = createHash('sha256')
    .update(await readFile(video))
    .digest('hex');
  return answers;
}

export async function unpack(archive: string): Promise<void> {
  await execa`tar --extract --no-same-owner --file ${join(ARCHIVES, archive)} --directory ${FOLDER}`;
}
