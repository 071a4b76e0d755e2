import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { eventually, freeAddress, until } from '#testing';
import { listAgentsAtWork, startRunner } from '../src/main.js';
import { callTool, commit, Rig, WAIT } from './rig.js';

const rig = new Rig();
beforeAll(() => rig.open());
afterAll(() => rig.close());

const refusal = async (options) => (await rig.spawnRunner(options)).said;

describe('enrolment', () => {
  test('needs a valid token and a server', async () => {
    expect(await refusal({ token: undefined })).toMatch(/^Refusal: .*yardmaster runner token/);
    expect(await refusal({ token: 'wrong' })).toBe('Refusal: That token is not valid.');
    expect(await refusal({ url: await freeAddress() })).toMatch(/^Refusal: .*cannot be reached/);
  });

  test.each([
    ['free', undefined],
    ['taken', 'taken-2'],
  ])('with a name that is %s tells of the new name %s', async (name, renamedTo) => {
    const own = await new Rig().open();
    const { home, programs, gateway } = own;
    const options = { home, programs, url: gateway.address, token: gateway.token, name };
    const runner = await startRunner(options);
    await runner.stop();
    await own.close();
    expect(runner.renamedTo).toBe(renamedTo);
  });

  test('waits out a rate limit, happens once, and the credential is private', async () => {
    rig.gateway.retryAfter = 1;
    await rig.startRunner();
    const [refused, admitted] = rig.gateway.enrolmentTimes;
    expect(admitted - refused).toBeGreaterThanOrEqual(1000);
    await rig.stopRunner();
    await rig.startRunner({ tags: ['gpu'] });
    expect(rig.gateway.enrolments).toBe(1);
    expect((await stat(join(rig.home, 'runner/identity.json'))).mode & 0o777).toBe(0o600);
    expect(rig.gateway.stream.first.advertisement).toMatchObject({
      tags: ['gpu'],
      roundSlots: 4,
      checkSlots: 2,
    });
  });

  test('a second runner on the same folder is refused', async () => {
    expect(await refusal()).toMatch(/^Refusal: Another runner is using/);
  });

  test('a revoked runner stops, and joins again only with a token', async () => {
    rig.gateway.revoke();
    expect((await rig.runner).stdout).toContain('Refusal: That credential is not valid.');
    expect(await refusal({ token: undefined })).toBe('Refusal: That credential is not valid.');
    await rig.startRunner();
    expect(rig.gateway.enrolments).toBe(2);
  });
});

test('an attempt is listed until its outcome is acknowledged', async () => {
  const card = rig.card();
  const round = card.round(WAIT);
  await round.running();
  await until(() => rig.gateway.stream.latest.attempts.includes(round.id));
  await card.release();
  await round.ended();
  await until(() => rig.gateway.stream.latest.attempts.length === 0);
});

test('in an outage the agent works on, nothing is pushed, and nothing is lost', async () => {
  const card = rig.card();
  const comment = callTool('comment', { text: 'Anyone there?' });
  const round = card.round(`${WAIT}; ${commit('a')}; seq 3; touch ignored; ${comment}`);
  await round.running();
  rig.gateway.stop();
  await card.release();
  await until(() => existsSync(join(card.worktree, 'ignored')));
  expect(await card.head()).toBeUndefined();

  await rig.gateway.start();
  expect((await round.ended()).result).toBe(Result.SUCCEEDED);
  expect(round.output).toMatch(/^1\n2\n3\n.*The board took the comment/);
  expect(round.progress.commit).toBe(await card.head());
  await until(() => rig.gateway.stream);
});

test('a round that ended with no runner there is reported by the next, at a new address', async () => {
  const card = rig.card();
  const round = card.round(`echo before; ${WAIT}; echo after | tee a`);
  await round.printed('before');
  await rig.stopRunner('SIGKILL');
  await card.release();
  await until(async () => (await listAgentsAtWork(rig.home)).length === 0);
  rig.gateway.stop();
  rig.gateway.address = await freeAddress();
  await rig.gateway.start();

  await rig.startRunner({ token: undefined });
  expect((await round.ended()).result).toBe(Result.SUCCEEDED);
  expect(round.output).toBe('before\nafter\n');
  expect(await card.files()).toEqual(['a']);
});

test('a runner killed at any point of a start runs the agent at most once', async () => {
  for (const sign of ['assignment.json', 'launch.json', 'holder.sock']) {
    const card = rig.card();
    const round = card.round(`echo started; ${WAIT}`);
    const path = join(rig.home, 'runner/attempts', round.id, sign);
    while (!existsSync(path)) await new Promise(setImmediate);
    await rig.stopRunner('SIGKILL');
    await rig.startRunner();

    await until(() => round.output || round.outcome);
    await card.release();
    const { result } = await round.ended();
    expect(round.output).toBe(result === Result.SUCCEEDED ? 'started\n' : '');
  }
});

test("a runner killed while it removes an attempt's folder leaves nothing of it", async () => {
  const round = rig.card().round('true');
  await round.ended();
  const attempts = join(rig.home, 'runner/attempts');
  const left = async () => (await readdir(attempts)).filter((name) => name.startsWith(round.id));
  await until(async () => (await left()).length === 0);
  await rig.stopRunner('SIGKILL');
  await mkdir(join(attempts, `${round.id}.discarded/scratch`), { recursive: true });
  await rig.startRunner();
  await eventually(async () => expect(await left()).toEqual([]));
});

describe('fencing: a stale attempt saves its work and leaves the branch alone', () => {
  test.each([
    ['when it is told', (round) => round.instruct({ stale: true })],
    ['when it is about to push', (_, card) => card.release()],
  ])('%s', async (_, findOut) => {
    const card = rig.card();
    const round = card.round(
      `${commit('a')}; echo d >draft; echo ready; ${WAIT}; ${commit('b')}; ${WAIT}`,
    );
    const pushed = await until(() => round.progress?.commit);
    await round.printed('ready');
    round.stale = true;
    await findOut(round, card);

    const next = card.round('ls; git rev-parse HEAD');
    expect((await next.ended()).summary.split('\n').sort()).toEqual(
      ['README.md', 'a', pushed].sort(),
    );
    expect(await card.head()).toBe(pushed);
    const [saved] = await card.savedRefs();
    expect(await card.files(saved)).toEqual(expect.arrayContaining(['a', 'draft']));
    expect(round.outcome).toBeUndefined();
    await until(() => round.all('notice').join().includes(saved));
  });
});

test('fencing: a job does not start on a lease that was confirmed long ago, as after a freeze', async () => {
  const leaseMs = 900;
  const late = async (answer) => {
    const asked = Date.now();
    await until(() => Date.now() - asked > leaseMs / 2);
    return answer;
  };
  rig.gateway.stream.call.write({ welcome: { heartbeatMs: 1000, leaseMs } });
  const card = rig.card();
  const round = card.round('touch begun');
  round.brief = late(round.brief);
  const report = round.report.bind(round);
  round.report = (...request) => {
    const answer = report(...request);
    round.stale = true;
    return late(answer);
  };

  await until(() => round.stale && !existsSync(join(rig.home, 'runner/attempts', round.id)));
  expect(await readdir(card.worktree)).not.toContain('begun');
});

test('an attempt continues the trace of its assignment', async () => {
  let exported = '';
  const collector = createServer((request, response) =>
    request.on('data', (piece) => (exported += piece)).on('end', () => response.end('{}')),
  ).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  await rig.stopRunner();
  rig.env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  };
  await rig.startRunner();

  const trace = '0af7651916cd43dd8448eb211c80319c';
  const round = rig.card().round(commit('a'), { traceparent: `00-${trace}-b7ad6b7169203331-01` });
  await round.ended();
  await rig.stopRunner();
  collector.close();
  expect(new Set(round.traceparents.map((parent) => parent.split('-')[1]))).toEqual(
    new Set([trace]),
  );
  expect(exported).toMatch(new RegExp(`"traceId":"${trace}"[^{]*"name":"runner.prepare"`));
});
