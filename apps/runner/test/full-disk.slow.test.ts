import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { eventually, until } from '#testing';
import { Rig, WAIT } from './rig.js';

// Mounting the small disk takes root.
const asRoot = process.platform === 'linux' && process.getuid() === 0 ? describe : describe.skip;

asRoot('on a full disk', () => {
  const rig = new Rig();
  const ballast = () => join(rig.home, 'ballast');
  const fill = () => execa('dd', ['if=/dev/zero', `of=${ballast()}`, 'bs=1M'], { reject: false });
  const free = () => rm(ballast());
  const noAttemptStays = () =>
    eventually(async () => expect(await readdir(join(rig.home, 'runner/attempts'))).toEqual([]));

  beforeAll(async () => {
    await rig.open();
    await mkdir(rig.home);
    await execa('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', rig.home]);
    await rig.startRunner({ disk: { minFreeGb: 0.001, checkSeconds: 86_400 } });
  });
  afterAll(async () => {
    await rig.stopRunner();
    await execa('umount', ['--lazy', rig.home]);
    await rig.close();
  });

  async function atWork(card) {
    const round = card.round(`echo kept >draft; echo started; ${WAIT}`);
    await round.printed('started');
    return round;
  }

  test('a round still reports its end', async () => {
    const round = await atWork(rig.card());
    await fill();
    round.instruct({ stop: true });
    expect((await round.ended()).result).toBe(Result.FAILED);
    await free();
    await noAttemptStays();
  });

  test('the work of a stale attempt is saved once there is room', async () => {
    const card = rig.card();
    const round = await atWork(card);
    await fill();
    round.instruct({ stale: true });
    await until(async () => !(await rig.tmux('list-sessions')).includes(card.key));
    await free();
    await until(() => !existsSync(card.worktree));
    expect(await card.file('draft', (await card.savedRefs())[0])).toBe('kept');
    await noAttemptStays();
  });

  test('a job that cannot be noted is handed back, and no other is asked for', async () => {
    const { stream } = rig.gateway;
    await rig.card().round('true').ended();
    await noAttemptStays();
    await fill();
    rig.card().round('true');
    const { first } = await until(() => rig.gateway.stream !== stream && rig.gateway.stream);
    expect(first).toMatchObject({
      attempts: [],
      advertisement: { unavailable: expect.any(String) },
    });
    await noAttemptStays();
  });
});
