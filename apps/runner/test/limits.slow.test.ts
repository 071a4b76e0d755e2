import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { findHierarchy } from '../src/limits/hierarchy.js';
import { diagnoseRunner } from '../src/main.js';
import { Rig, succeeds, WAIT } from './rig.js';

const limits = { memoryMb: 48, processes: 24 };
/** `tail` keeps a line whole. Both commands are bounded, in case a limit is not in force. */
const EAT_MEMORY = 'head -c 120m /dev/zero | tail -n 1 | wc -c';
const FORK = `sh -c 'for i in $(seq 60); do sleep 20 & done'`;
const MEMORY = /reached its memory limit of 48 MB.*"limits\.memoryMb"/;

function hasCgroups() {
  try {
    return findHierarchy() !== undefined;
  } catch {
    return false;
  }
}

(hasCgroups() ? describe : describe.skip)('with real cgroups', () => {
  const rig = new Rig();
  beforeAll(async () => {
    await rig.open();
    await rig.startRunner({ limits });
  });
  afterAll(() => rig.close());

  const check = async (task) =>
    rig.card().check({ commit: await rig.repository.resolve('trunk'), ...task });

  /** The folders of the one running job's cgroup. */
  async function runningCgroup(round) {
    await until(() => round.output.includes('waiting'));
    const attempts = join(rig.home, 'runner/attempts');
    await until(() => readdirSync(attempts).length === 1);
    const [attempt] = readdirSync(attempts);
    const { memory, pids } = JSON.parse(
      readFileSync(join(attempts, attempt, 'cgroup.json'), 'utf8'),
    );
    expect([memory, pids].every(existsSync)).toBe(true);
    return [memory, pids];
  }

  test('doctor gives the limits of the running runner', async () => {
    expect((await diagnoseRunner(rig.home, rig.programs))[1]).toMatchObject({
      ok: true,
      message: expect.stringMatching(/^Each job may use 48 MB of memory and 24 processes/),
    });
  });

  test('a check that loses a process has not passed, although it exits with 0', async () => {
    await succeeds(await check({ command: EAT_MEMORY.replace('120m', '5m') }));
    const { result, summary } = await (await check({ command: `${EAT_MEMORY}; true` })).ended();
    expect([result, summary]).toEqual([Result.REJECTED, expect.stringMatching(MEMORY)]);
  });

  test('a set-up command that hangs at the limit of processes is ended', async () => {
    const hanging = await check({ setupCommand: `${FORK}; while :; do :; done`, command: 'true' });
    expect((await hanging.ended()).summary).toMatch(/limit of 24 processes.*"limits\.processes"/);
  });

  test('an agent may go on after a limit, and its failure names the limit', async () => {
    await succeeds(rig.card().round(`${EAT_MEMORY}; echo less >a`));
    const review = rig.card().round(`${EAT_MEMORY}; exit 1`, { kind: 'review', branch: 'trunk' });
    const { result, summary } = await review.ended();
    expect([result, summary]).toEqual([Result.FAILED, expect.stringMatching(MEMORY)]);
  });

  test('the limit outlasts the runner, and goes with the job', async () => {
    const card = rig.card();
    const round = card.round(`echo waiting; ${WAIT}; ${EAT_MEMORY}; exit 3`);
    const folders = await runningCgroup(round);
    await rig.stopRunner('SIGKILL');
    await card.release();
    await until(() => !folders.some(existsSync));
    await rig.startRunner({ limits });
    expect((await round.ended()).summary).toMatch(MEMORY);
  });

  test('the next runner removes the cgroup of a holder that was killed', async () => {
    const card = rig.card();
    const round = card.round(`echo waiting; ${WAIT}`);
    const folders = await runningCgroup(round);
    const holder = await until(async () => {
      const panes = await rig.tmux('list-panes', '-a', '-F', '#{pane_pid} #{session_name}');
      return panes.split('\n').find((pane) => pane.includes(` ${card.key}`));
    });
    await rig.stopRunner('SIGKILL');
    process.kill(Number.parseInt(holder), 'SIGKILL');
    await rig.startRunner({ limits });
    expect((await round.ended()).result).toBe(Result.FAILED);
    await until(() => !folders.some(existsSync));
  });

  test('a job without a sandbox is limited too', async () => {
    await rig.stopRunner();
    await rig.startRunner({ limits, disposable: true, programs: { tmux: rig.programs.tmux } });
    expect((await (await check({ command: EAT_MEMORY })).ended()).summary).toMatch(MEMORY);
  });
});
