import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { Rig, WAIT } from './rig.js';

const ballast = (megabytes) => `head -c ${megabytes}000000 /dev/urandom >ignored`;

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  await rig.startRunner({ disk: { limitGb: 0.01, minFreeGb: 0, checkSeconds: 0.1 } });
});
afterAll(() => rig.close());

const unavailable = () => rig.gateway.stream.latest.advertisement.unavailable;
const homeOf = ({ key }) => join(rig.home, 'runner/projects/P/homes', key);

test('over the limit, the longest idle card is saved and cleared, and can be resumed', async () => {
  const foreign = join(rig.home, 'runner/projects/P/worktrees/P-99');
  await mkdir(foreign, { recursive: true });
  await writeFile(join(foreign, 'notes'), 'mine');
  const [busy, old, recent] = [rig.card(), rig.card(), rig.card()];
  const running = busy.round(`echo started; ${WAIT}`);
  await until(() => running.output);
  await old.round(`${ballast(6)}; echo unfinished >draft; exit 3`).ended();
  await recent.round(ballast(6)).ended();

  await until(() => !existsSync(old.worktree) && !existsSync(homeOf(old)));
  await busy.release();
  expect((await running.ended()).result).toBe(Result.SUCCEEDED);
  expect([busy.worktree, recent.worktree, foreign].map(existsSync)).toEqual([true, true, true]);
  expect(unavailable()).toBeUndefined();

  const [ref] = await old.savedRefs();
  const startCommit = await rig.repository.resolve(ref);
  expect((await old.round('cat draft', { startCommit }).ended()).summary).toBe('unfinished');
});

test('work that cannot be saved stays, and the runner takes no job until it can', async () => {
  const card = rig.card();
  const round = card.round(`echo kept >draft; ${ballast(12)}; ${WAIT}; exit 3`);
  await until(unavailable);
  expect(unavailable()).toMatch(/over its limit of 0.01 GB.*disk\.limitGb/);
  const { folder } = rig.repository;
  await rename(folder, `${folder}.away`);
  await card.release();
  await round.ended();
  await rig.stopRunner();
  await rig.startRunner({ disk: { limitGb: 0.01, minFreeGb: 0, checkSeconds: 0.1 } });
  await until(unavailable);
  expect(existsSync(join(card.worktree, 'draft'))).toBe(true);

  await rename(`${folder}.away`, folder);
  await until(() => !unavailable());
  expect(await card.file('draft', (await card.savedRefs())[0])).toBe('kept');
});

test('a disk with too little free space makes the runner unavailable', async () => {
  await rig.stopRunner();
  await rig.startRunner({ disk: { minFreeGb: 1e9 } });
  expect(await until(unavailable)).toMatch(/less than 1000000000 GB free.*disk\.minFreeGb/);
  expect(rig.gateway.stream.first.advertisement.unavailable).toBeDefined();
});
