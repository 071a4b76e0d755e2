import { topics } from '#bus';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { hashToken } from '#identity';
import { admin, eventually, freeAddress, key, openTestbed, person, service } from '#testing';
import { start } from '../src/main.js';

let testbed;
beforeAll(async () => {
  testbed = await openTestbed({ YARDMASTER_FORGET_SWEEP_MS: '50' });
  await testbed.start(start);
});
beforeEach(() => testbed.query('TRUNCATE fleet.runner'));
afterAll(() => testbed.close());

const as = (caller) => testbed.client(FleetServiceDefinition, caller);
const newToken = async (limits = {}) => (await as(admin).createEnrolmentToken(limits)).token;
const enrol = (token, name = 'mill') => as({ kind: 'nobody' }).enrol({ token, name });
const join = async (name, limits?) => (await enrol(await newToken(limits), name)).runner;

describe('enrolment', () => {
  it('trades a token for a credential with its limits, and stores neither', async () => {
    const token = await newToken({ projects: ['web'], tags: ['gpu'] });
    const { runner, credential } = await enrol(token);
    expect(runner).toMatchObject({ name: 'mill', allowedProjects: ['WEB'], allowedTags: ['gpu'] });
    expect(await as(service).verifyRunner({ credential })).toEqual(runner);

    const stored = JSON.stringify(
      await testbed.query('SELECT * FROM fleet.runner, fleet.enrolment_token'),
    );
    expect(stored).not.toContain(token);
    expect(stored).not.toContain(credential);
    await expect(as(service).verifyRunner({ credential: token })).rejects.toMatchObject({
      code: 'UNAUTHENTICATED',
    });
  });

  it('gives tokens for an hour, to admins and services only', async () => {
    const { expireTime } = await as(service).createEnrolmentToken({});
    expect(Math.round((expireTime.getTime() - Date.now()) / 600_000)).toBe(6);
    for (const caller of [person('owner'), key({ role: 'owner' })]) {
      await expect(as(caller).createEnrolmentToken({})).rejects.toMatchObject({
        code: 'PERMISSION_DENIED',
      });
    }
  });

  it('enrols one of several that try a token at once, and tells the others it is used', async () => {
    const token = await newToken();
    const tries = Array.from({ length: 5 }, () => enrol(token).catch(({ reason }) => reason));
    expect((await Promise.all(tries)).filter((each) => each === 'USED_TOKEN')).toHaveLength(4);
    await expect(enrol(token)).rejects.toThrow(/already enrolled a runner; .*runner token/);
  });

  it('tells a wrong token from an expired one', async () => {
    const token = await newToken();
    await testbed.query(
      `UPDATE fleet.enrolment_token SET expire_time = expire_time - interval '1 hour' WHERE hash = $1`,
      [hashToken(token)],
    );
    await expect(enrol(token)).rejects.toThrow(/has expired; /);
    await expect(enrol(`${token}0`)).rejects.toThrow(/not one that this server made; /);
  });

  it('does not spend a token on a bad name', async () => {
    const token = await newToken();
    for (const name of [' ', 'two\nlines', 'x'.repeat(256)]) {
      await expect(enrol(token, name)).rejects.toMatchObject({ reason: 'NAME' });
    }
    await enrol(token);
  });

  it.each([
    [{ projects: ['WEB-1'] }, 'PROJECT'],
    [{ tags: [''] }, 'TAG'],
    [{ lifetimeSeconds: 0 }, 'LIMIT'],
    [{ lifetimeSeconds: 366 * 86_400 }, 'LIMIT'],
    [{ tags: Array(51).fill('gpu') }, 'LIMIT'],
  ])('refuses limits that make no sense (%#)', async (limits, reason) => {
    await expect(newToken(limits)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT', reason });
  });
});

describe('a reusable token', () => {
  it('enrols runners until it is revoked, and they stay', async () => {
    const { id, token } = await as(admin).createEnrolmentToken({ reusable: true });
    const listed = async () =>
      (await as(admin).listEnrolmentTokens({})).tokens.filter((each) => each.id === id);
    const [{ credential }] = await Promise.all([enrol(token), enrol(token)]);
    expect(await listed()).toMatchObject([{ token: '', uses: 2 }]);

    await as(admin).revokeEnrolmentToken({ id });
    await expect(enrol(token)).rejects.toThrow(/has been revoked; /);
    expect(await listed()).toEqual([]);
    await as(service).verifyRunner({ credential });
  });

  it('has its runners forgotten once they have been gone for a day', async () => {
    const changeTime = new Date(Date.now() - 25 * 3_600_000);
    await join('recent', { reusable: true });
    for (const [name, reusable, connected] of [
      ['desk', false, false],
      ['busy', true, true],
      ['gone', true, false],
    ] as const) {
      const { id } = await join(name, { reusable });
      await testbed.publish(topics.runnerPresence, { runner: id, connected, changeTime });
    }
    await eventually(async () =>
      expect((await as(admin).listRunners({})).runners).toMatchObject([
        { name: 'busy', changeTime },
        { name: 'desk', changeTime },
        { name: 'recent' },
      ]),
    );
  });
});

it('lets only an admin drain or revoke', async () => {
  const { id } = await join('pod');
  for (const method of ['drainRunner', 'revokeRunner']) {
    await expect(as(person('owner'))[method]({ runner: id })).rejects.toMatchObject({
      reason: 'ADMIN',
    });
  }
});

it('gives machines with one host name a name each, also when they enrol at once', async () => {
  const joined = await Promise.all([join('pod'), join('pod'), join('pod')]);
  expect(joined.map(({ name }) => name).sort()).toEqual(['pod', 'pod-2', 'pod-3']);
  expect((await join('POD')).name).toBe('POD-4');
  expect(await as(admin).drainRunner({ runner: 'Pod-2' })).toMatchObject({ name: 'pod-2' });
});

describe('the list of runners', () => {
  it("shows those that may serve the caller's projects, and names no other project", async () => {
    await join('any');
    await join('both', { projects: ['A', 'B'] });
    await join('other', { projects: ['B'] });
    expect((await as(person('viewer', 'A')).listRunners({})).runners).toMatchObject([
      { name: 'any', allowedProjects: [] },
      { name: 'both', allowedProjects: ['A'] },
    ]);
    expect((await as({ ...person('viewer'), roles: {} }).listRunners({})).runners).toEqual([]);
  });

  it('pages through runners that share a name', async () => {
    const ids = [(await join('pod')).id, (await join('pod')).id, (await join('pod')).id];
    const first = await as(admin).listRunners({ pageSize: 2 });
    const rest = await as(admin).listRunners({ pageSize: 2, pageToken: first.nextPageToken });
    expect([...first.runners, ...rest.runners].map(({ id }) => id).sort()).toEqual(ids.sort());
    expect(rest.nextPageToken).toBe('');
  });

  it('follows what the dispatcher says of each', async () => {
    const { id } = await join('mill');
    for (const connected of [true, false]) {
      const state = { connected, advertisement: { tags: ['gpu'], roundSlots: 3 } };
      await testbed.publish(topics.runnerPresence, { runner: id, ...state });
      await eventually(async () =>
        expect((await as(admin).listRunners({})).runners).toMatchObject([state]),
      );
    }
  });
});

describe('pools', () => {
  const [first, second] = ['a', 'b'].map((letter) => letter.repeat(32));
  const settings = async (pools, token = first) => ({
    YARDMASTER_FLEET_ADDRESS: await freeAddress(),
    YARDMASTER_RUNNER_POOLS: typeof pools === 'string' ? pools : JSON.stringify(pools),
    YARDMASTER_POOL_BIG_GPU_TOKEN: token,
    YARDMASTER_POOL_OTHER_TOKEN: first,
  });
  const replica = async (pool, token?) => {
    const env = await settings({ 'big-gpu': pool }, token);
    await testbed.start(start, env);
    return testbed.client(FleetServiceDefinition, service, env.YARDMASTER_FLEET_ADDRESS);
  };

  it('enrols by the present token alone, and holds its runners to its present projects', async () => {
    const before = await replica({ projects: ['web', 'api'] });
    const { runner, credential } = await before.enrol({ token: first, name: 'pod' });
    expect(runner).toMatchObject({
      allowedProjects: ['WEB', 'API'],
      allowedTags: ['big-gpu'],
      ephemeral: true,
    });

    const after = await replica({ projects: ['web'], tags: ['cuda'] }, `${second}\n`);
    await expect(after.enrol({ token: first, name: 'pod' })).rejects.toMatchObject({
      reason: 'WRONG_TOKEN',
    });
    await after.enrol({ token: second, name: 'pod' });
    expect(await after.verifyRunner({ credential })).toMatchObject({
      allowedProjects: ['WEB'],
      allowedTags: ['big-gpu', 'cuda'],
    });

    const caller = { kind: 'runner', id: runner.id, name: 'pod', projects: [], tags: [] };
    await as(caller).leaveFleet({});
    await expect(after.verifyRunner({ credential })).rejects.toThrow(/revoked or forgotten/);
    expect((await as(admin).listRunners({})).runners).toHaveLength(1);
  });

  it.each([
    ['big-gpu', first, /RUNNER_POOLS is wrong: expected JSON/],
    [{ GPU: {} }, first, /RUNNER_POOLS is wrong: expected pools by name/],
    [{ 'big-gpu': { project: ['WEB'] } }, first, /RUNNER_POOLS is wrong: .*"project"/],
    [{ 'big-gpu': {} }, 'short', /POOL_BIG_GPU_TOKEN is wrong: expected at least 32/],
    [{ 'big-gpu': {}, other: {} }, first, /POOL_OTHER_TOKEN is wrong: .*no other pool/],
  ])('does not start with %j', async (pools, token, sentence) => {
    await expect(testbed.start(start, await settings(pools, token))).rejects.toThrow(sentence);
  });
});
