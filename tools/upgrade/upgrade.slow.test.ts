import { readdirSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { Git } from '#git';
import { eventually, query } from '#testing';
import {
  ARCHIVES,
  CARDS,
  FOLDER,
  installationAt,
  PATHS,
  readEverything,
  unpack,
  withPrivatePostgres,
} from './fixture.js';

const PATIENCE_MS = 240_000;

const WAYS = {
  async 'home folder'() {
    // Lines that begin with a backslash are commands for psql.
    const dump = (await readFile(PATHS.database, 'utf8')).replace(/^\\(un)?restrict .*/gm, '');
    await withPrivatePostgres((url) => query(url, dump));
    return installationAt(PATHS.home);
  },
  async backup() {
    await rm(PATHS.home, { recursive: true });
    const installation = await installationAt(join(FOLDER, 'new-home'));
    await installation.cli('restore', PATHS.backup, '--key-file', PATHS.encryptionKey);
    return installation;
  },
};

/** These tell the present, not what was stored. */
const LIVE_FIELDS = ['actions', 'lastUseTime'];
const stored = (json) =>
  JSON.parse(json, (field, value) => (LIVE_FIELDS.includes(field) ? undefined : value));

const cases = readdirSync(ARCHIVES).flatMap((archive) =>
  Object.keys(WAYS).map((way) => ({ archive, way })),
);

describe.each(cases)('the $way in $archive', ({ archive, way }) => {
  let installation;
  const cli = (command, ...args) => installation.cli(...command.split(' '), ...args);
  const reaches = (card, column) =>
    eventually(
      async () => expect(await installation.card(card)).toMatchObject({ column }),
      PATIENCE_MS,
    );

  beforeAll(async () => {
    await rm(FOLDER, { recursive: true, force: true });
    await mkdir(FOLDER);
    await unpack(archive);
    installation = await WAYS[way]();
    await installation.up();
  }, PATIENCE_MS);
  afterAll(async () => {
    await installation?.close();
    await rm(FOLDER, { recursive: true });
  }, PATIENCE_MS);

  it(
    'gives the answers that the release gave',
    async () => {
      const then = stored(await readFile(PATHS.answers, 'utf8'));
      expect(await readEverything(installation)).toMatchObject(then);
    },
    PATIENCE_MS,
  );

  it('accepts the key', async () => {
    const env = { YARDMASTER_TOKEN: await readFile(PATHS.apiKey, 'utf8') };
    const { stdout } = await installation.raw(['card', 'show', CARDS.merged], { env });
    expect(stdout).toContain('It is on main');
  });

  it('applies the workflow file', async () => {
    await cli('workflow apply S', PATHS.workflow);
    const file = await readFile(PATHS.workflow, 'utf8');
    expect((await cli('workflow export S')).yaml.trim()).toBe(file.replace('S@1', 'S@2').trim());
  });

  it(
    'takes every unfinished card on to its merge',
    async () => {
      const { inReview, stopped, asking, red, queued, dependent, child, archived, parked } = CARDS;
      await cli(`card merge ${inReview}`);
      await cli(`card answer ${asking}`, 'Blue. Carry on');
      await cli(`card edit ${queued} --no-tag`);
      await cli(`card restore ${archived}`);
      for (const card of [stopped, red]) await cli(`card comment ${card}`, 'Carry on');
      await reaches(inReview, 'completed');
      for (const card of [stopped, red, dependent, child, archived, parked]) {
        await cli(`card run ${card}`);
      }

      const rest = [stopped, asking, red, queued, dependent, child, archived, parked];
      for (const card of rest) {
        const merge = () =>
          installation.call(WorkServiceDefinition, (work) => work.mergeCard({ card }));
        await eventually(merge, PATIENCE_MS);
      }
      for (const card of rest) await reaches(card, 'completed');

      const files = await new Git(PATHS.repository).run(['ls-tree', '--name-only', 'main']);
      const others = ['app.mjs', 'demoflow', 'demoflow.config.json', 'half', 'page.css'];
      expect(files.split('\n').sort()).toEqual([CARDS.merged, inReview, ...rest, ...others].sort());
    },
    3 * PATIENCE_MS,
  );
});
