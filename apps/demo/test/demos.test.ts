import { randomBytes } from 'node:crypto';
import { topics } from '#bus';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { admin, eventually, openTestbed, person, until } from '#testing';
import { start } from '../src/main.js';

const MIB = 1024 * 1024;
const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)];
const files = new Map();
const attempts = new Map();
let testbed, demos, uploads, wanted;
let cards = 0;

beforeAll(async () => {
  testbed = await openTestbed({ YARDMASTER_DEMO_TOTAL_MIB: '3', YARDMASTER_DEMO_SWEEP_MS: '100' });
  await testbed.fake([ProjectServiceDefinition, { getProject: () => ({}) }]);
  await testbed.fake([
    PullRequestServiceDefinition,
    { listCommitFiles: ({ card }) => files.get(card) },
  ]);
  await testbed.fake([
    QueueServiceDefinition,
    {
      getAttempt: ({ attempt }) => attempts.get(attempt),
      explainJobs: ({ jobs }) => ({ waits: jobs.map((job) => ({ job, message: 'No browser.' })) }),
    },
  ]);
  await testbed.start(start);
  demos = testbed.client(DemoServiceDefinition, admin);
  uploads = testbed.client(DemoServiceDefinition, {
    kind: 'runner',
    id: 'r',
    name: 'r',
    projects: [],
  });
  wanted = await testbed.follow(topics.wantedJobs);
  await demos.updateDemoSettings({ project: 'C', enabled: true });
});
afterAll(() => testbed.close());

const list = async (card) => (await demos.listDemos({ card })).demos;
const jobsOf = (card) => wanted.get(`demo/${card}`)?.jobs ?? [];
const shows = (card, expected) =>
  eventually(async () => expect(await list(card)).toMatchObject(expected));

function pull(card, more = {}) {
  const green = { state: 'open', checksState: 'passed', head: OLD, judgedCommit: OLD };
  const project = card.split('-')[0];
  return testbed.publish(topics.pullRequest, {
    project,
    card,
    baseBranch: 'main',
    ...green,
    ...more,
  });
}

async function finish({
  project = 'C',
  cardType = 'story',
  facts = {},
  tree = {},
  ...change
} = {}) {
  const card = `${project}-${++cards}`;
  const present = ['demoflow.config.json', `demoflow/cards/C-${cards}-x.demo.json`];
  files.set(card, { changed: ['src/page.tsx'], present, ...tree });
  await pull(card, facts);
  await testbed.publish(topics.change, {
    project,
    card,
    cardType,
    branch: 'work',
    ready: true,
    ...change,
  });
  return card;
}

async function begin() {
  const card = await finish();
  const { id } = await until(() => jobsOf(card)[0]);
  attempts.set(id, { job: id, runner: 'r', live: true, kind: 'demo' });
  return { card, id };
}

async function recorded(video) {
  const { card, id } = await begin();
  for (let offset = 0; offset < video.length; offset += MIB) {
    const data = video.subarray(offset, offset + MIB);
    const piece = { attempt: id, file: 'video', size: video.length, offset, data, durationMs: 900 };
    await uploads.uploadDemoFile(piece);
    await uploads.uploadDemoFile(piece);
  }
  const ended = { state: JobState.ENDED, outcome: { result: Result.SUCCEEDED } };
  await testbed.publish(topics.jobStatus, { id, owner: 'demo', project: 'C', card, ...ended });
  await shows(card, [{ state: 'recorded', durationMs: 900, files: [{ size: video.length }] }]);
  return { card, demo: id, file: 'video' };
}

async function read(request, client = demos) {
  const pieces = [];
  for await (const { data } of client.readDemoFile(request)) pieces.push(data);
  return Buffer.concat(pieces);
}

it.each([
  [/type is bug/, { cardType: 'bug' }],
  [/Nothing changed under the UI paths/, { tree: { changed: ['server.ts'] } }],
  [/conflicts with main/, { facts: { conflicts: ['a'], checksState: 'pending' } }],
  [/no demoflow.config.json/, { tree: { present: [] } }],
  [
    /no scenario/,
    { tree: { present: ['demoflow.config.json', 'demoflow/cards/C-99-x.demo.json'] } },
  ],
])('skips a head and says %s', async (reason, how) => {
  const card = await finish(how);
  await shows(card, [{ state: 'skipped', commit: OLD, message: expect.stringMatching(reason) }]);
  expect(jobsOf(card)).toEqual([]);
});

it('records each green head once, and not again for a clean update', async () => {
  const card = await finish();
  await shows(card, [{ state: 'waiting', message: 'No browser.' }]);
  await pull(card, { head: 'c'.repeat(40) });
  await pull(card, { judgedCommit: 'd'.repeat(40), checksState: 'failed' });
  await pull(card, { judgedCommit: 'e'.repeat(40), state: 'draft' });
  await pull(card, { judgedCommit: NEW, state: 'merged' });
  await shows(card, [{ commit: NEW }, { commit: OLD }]);
  await until(() => jobsOf(card).length === 2);
});

it('calls a demo outdated once its card has another commit', async () => {
  const card = await finish();
  await shows(card, [{ commit: OLD, outdated: false }]);
  await pull(card, { state: 'draft', head: NEW, judgedCommit: NEW });
  await shows(card, [{ commit: OLD, outdated: true }]);
});

it('records green heads when switched on, and cancels waiting ones when switched off', async () => {
  const card = await finish({ project: 'D' });
  await until(
    async () =>
      (
        await testbed.query(
          `SELECT FROM demo.cards WHERE project = 'D' AND open AND change IS NOT NULL`,
        )
      ).length,
  );
  expect(await list(card)).toEqual([]);
  await demos.updateDemoSettings({ project: 'D', enabled: true });
  await until(() => jobsOf(card).length === 1);
  await demos.updateDemoSettings({ project: 'D', enabled: false });
  await until(() => jobsOf(card).length === 0);
  await shows(card, [{ state: 'skipped', message: expect.stringMatching(/switched off/) }]);
});

it('looks again at a head that was skipped for its paths, when those change and only then', async () => {
  await demos.updateDemoSettings({ project: 'E', enabled: true });
  const card = await finish({ project: 'E', tree: { changed: ['views/home.erb'] } });
  await shows(card, [{ state: 'skipped' }]);
  const before = await list(card);
  await demos.updateDemoSettings({ project: 'E', enabled: true });
  expect(await list(card)).toEqual(before);
  await demos.updateDemoSettings({ project: 'E', uiPaths: ['pages/**'] });
  await shows(card, [{ state: 'skipped', message: expect.stringContaining('(pages/**)') }]);
  await demos.updateDemoSettings({ project: 'E', uiPaths: ['views/**'] });
  const { id } = await until(() => jobsOf(card)[0]);
  await demos.updateDemoSettings({ project: 'E', uiPaths: ['views/**', 'pages/**'] });
  expect(await list(card)).toMatchObject([{ id, state: 'waiting' }]);
});

it('gives a recording fifteen minutes, and its card’s base branch', async () => {
  const card = await finish({ baseBranch: 'release/1' });
  const job = await until(() => jobsOf(card)[0]);
  expect(job).toMatchObject({ timeLimitSeconds: 15 * 60, baseBranch: 'release/1' });
});

it('lets only owners change the settings, and refuses a path that is none', async () => {
  const member = testbed.client(DemoServiceDefinition, person('member'));
  await expect(member.updateDemoSettings({ project: 'C', enabled: false })).rejects.toThrow(
    /owner/,
  );
  await expect(demos.updateDemoSettings({ project: 'C', uiPaths: ['/src'] })).rejects.toThrow(
    /no UI path/,
  );
});

it('refuses a change that is based on older settings', async () => {
  const { version } = await demos.getDemoSettings({ project: 'C' });
  const change = { project: 'C', enabled: true, version };
  expect(await demos.updateDemoSettings(change)).toMatchObject({ version: version + 1 });
  await expect(demos.updateDemoSettings(change)).rejects.toThrow('changed since you read it');
});

it('serves any range of a video, to members only', async () => {
  const video = randomBytes(MIB + 500);
  const file = await recorded(video);
  expect((await read(file)).equals(video)).toBe(true);
  expect(await read({ ...file, offset: MIB - 5, length: 10 })).toEqual(
    video.subarray(MIB - 5, MIB + 5),
  );
  expect(await read({ ...file, offset: 2 * MIB })).toHaveLength(0);
  const outsider = testbed.client(DemoServiceDefinition, {
    ...person('owner'),
    roles: { D: 'owner' },
  });
  await expect(read(file, outsider)).rejects.toMatchObject({ reason: 'NO_CARD' });
  await expect(read({ ...file, card: 'D-1' }, outsider)).rejects.toMatchObject({
    reason: 'NO_DEMO_FILE',
  });
});

it('refuses an upload that is too large, out of order, or of no live recording', async () => {
  const { id } = await begin();
  const piece = { attempt: id, file: 'video', size: 9, data: Buffer.from('x') };
  const refused = (more, reason) =>
    expect(uploads.uploadDemoFile({ ...piece, ...more })).rejects.toMatchObject({ reason });
  await refused({ size: 100 * MIB + 1 }, 'LIMIT');
  await refused({ offset: 3 }, 'SEQUENCE');
  for (const other of [{ live: false }, { runner: 'another' }, { kind: 'check' }]) {
    attempts.set('other', { ...attempts.get(id), ...other });
    await refused({ attempt: 'other' }, 'STALE_ATTEMPT');
  }
});

it('drops the oldest videos beyond the total size, and those past the age limit', async () => {
  const older = await recorded(randomBytes(2 * MIB));
  const newer = await recorded(randomBytes(2 * MIB));
  await shows(older.card, [
    { state: 'dropped', files: [], message: expect.stringMatching(/3 MiB/) },
  ]);
  expect(await read(newer)).toHaveLength(2 * MIB);
  await testbed.query(`UPDATE demo.files SET written_at = now() - interval '91 days'`);
  await shows(newer.card, [{ state: 'dropped', message: expect.stringMatching(/90 days/) }]);
  expect(await testbed.query('SELECT FROM demo.chunks')).toEqual([]);
});
