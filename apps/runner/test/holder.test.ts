import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Activity, Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { listAgentsAtWork, stopAgents } from '../src/main.js';
import { commit, Rig, WAIT } from './rig.js';

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  await rig.startRunner();
});
afterAll(() => rig.close());

async function paneOf(card) {
  const panes = () => rig.tmux('list-panes', '-a', '-F', '#{session_name} #{pane_id} #{pane_pid}');
  const line = await until(async () =>
    (await panes()).split('\n').find((pane) => pane.startsWith(`${card.key}-`)),
  );
  const [, id, pid] = line.split(' ');
  return { id, pid: Number(pid) };
}

/** Whether a process whose command has this word in it is running. */
async function isRunning(word) {
  const commands = (await readdir('/proc'))
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => ''));
  return (await Promise.all(commands)).some((command) => command.includes(word));
}

describe('the set-up command', () => {
  const setupCommand = 'echo Installing; echo "No such package" >&2; exit 7';
  const summary = expect.stringMatching(
    /^The set-up command exited with 7 \(No such package\); make/,
  );

  test('runs before the agent, while the round is starting', async () => {
    const card = rig.card();
    const round = card.round('cat ignored', { setupCommand: `echo ready | tee ignored; ${WAIT}` });
    await round.printed('ready');
    await until(() => round.progress?.activity === Activity.STARTING);
    await card.release();
    expect((await round.ended()).summary).toBe('ready');
  });

  test('fails a round and rejects a check', async () => {
    const card = rig.card();
    const round = card.round('echo agent', { setupCommand });
    expect(await round.ended()).toMatchObject({ result: Result.FAILED, summary });
    expect(round.output).not.toContain('agent');

    const commit = await rig.repository.resolve('trunk');
    const check = card.check({ commit, setupCommand, command: 'true' });
    expect(await check.ended()).toMatchObject({ result: Result.REJECTED, summary });
  });
});

test('a check judges exactly its commit, in a clean checkout that then goes', async () => {
  const card = rig.card();
  await card.round(`${commit('a', 'bad')}; ${commit('a', 'good')}; touch ignored`).ended();
  const command = 'cat a; grep -q good a && [ ! -e ignored ]';
  const [good, bad, unknown] = [
    await card.head(),
    await rig.repository.resolve(`${card.branch}~`),
    'f'.repeat(40),
  ].map((commit) => card.check({ commit, command }));

  expect((await good.ended()).result).toBe(Result.SUCCEEDED);
  expect(await bad.ended()).toMatchObject({ result: Result.REJECTED, outputTail: 'bad' });
  expect((await unknown.ended()).result).toBe(Result.FAILED);
  await until(async () => (await readdir(join(rig.home, 'runner/attempts'))).length === 0);
});

test('the time limit ends every process, politely and then by force', async () => {
  const card = rig.card();
  const daemon = `setsid sh -c 'trap "echo asked" TERM; while :; do sleep 0.1; done # ${rig.gateway.token}' &`;
  const round = card.round(`${daemon} sleep 600`, { job: { timeLimitSeconds: 3 } });
  const outcome = await round.ended();
  expect(outcome).toMatchObject({
    result: Result.FAILED,
    summary: expect.stringContaining('time limit of 3 s'),
  });
  expect(outcome.outputTail).toContain('asked');
  expect(await isRunning(`# ${rig.gateway.token}`)).toBe(false);
});

test('a job that is to stop from the first never starts', async () => {
  const round = rig.card().round('echo agent', { job: { stop: true } });
  expect((await round.ended()).result).toBe(Result.STOPPED);
  expect(round.output).toBe('');
});

test('the tmux pane shows a readable log, with secrets masked', async () => {
  const card = rig.card();
  const halves = `echo "$YARDMASTER_MCP_TOKEN" | { dd bs=1 count=20 2>/dev/null; ${WAIT}; cat; }`;
  const round = card.round(`printf '\\033[31mtoken:\\033[0m '; ${halves}; ${WAIT}`);
  await round.printed('token:');
  await card.release();
  await round.printed('[masked]');
  const { id } = await paneOf(card);
  await until(async () =>
    (await rig.tmux('capture-pane', '-p', '-t', id)).includes('> Build the card.\ntoken: [masked]'),
  );
  await rig.tmux('send-keys', '-t', id, 'C-c');
  expect((await round.ended()).result).toBe(Result.STOPPED);
});

test('a holder that dies takes its agent along, and fails the round', async () => {
  const card = rig.card();
  const word = `${card.key}-${rig.gateway.token}`;
  const round = card.round(`${commit('a')}; echo d >draft; echo ready; ${WAIT} # ${word}`);
  await round.printed('ready');
  expect(await isRunning(word)).toBe(true);
  process.kill((await paneOf(card)).pid, 'SIGKILL');

  expect(await round.ended()).toMatchObject({
    result: Result.FAILED,
    summary: expect.stringContaining('died'),
  });
  expect(await card.files()).toEqual(['a']);
  expect(existsSync(join(card.worktree, 'draft'))).toBe(true);
  await until(async () => !(await isRunning(word)));
});

test('agents outlive a runner that stops, until they are told to stop too', async () => {
  const card = rig.card();
  const round = card.round(`${WAIT}; ${commit('a')}; touch ignored; ${WAIT}`);
  await round.running();
  await rig.stopRunner();
  await card.release();
  await until(() => existsSync(join(card.worktree, 'ignored')));
  expect(await listAgentsAtWork(rig.home)).toMatchObject([{ card: card.key, kind: 'work' }]);

  await stopAgents(rig.home, rig.programs);
  expect(await listAgentsAtWork(rig.home)).toEqual([]);
  await rig.startRunner();
  expect((await round.ended()).result).toBe(Result.STOPPED);
  expect(await card.files()).toEqual(['a']);
});

test('a flood of output is cut visibly, and the holder does not keep it', async () => {
  const card = rig.card();
  const flood = `yes ${'x'.repeat(99)} | head -c 400000000`;
  const round = card.round(`${flood}; echo end; ${commit('a')}; ${WAIT}`);
  await until(() => round.progress?.commit, 100_000);
  const status = await readFile(`/proc/${(await paneOf(card)).pid}/status`, 'utf8');
  await card.release();

  expect(Number(/VmHWM:\s+(\d+)/.exec(status)[1])).toBeLessThan(200_000);
  expect((await round.ended()).outputTail).toMatch(/xxx\nend$/);
  await until(() => round.events.at(-1).notice?.includes('limit of 100 MiB'));
}, 120_000);
