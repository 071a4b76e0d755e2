import { topics } from '#bus';
import { Activity, JobState, Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const environmentOf = async (project) => (await api.getProject({ project })).environment;
const edit = async (project, environmentEdit, more = {}) =>
  (await api.updateProject({ project, environmentEdit, ...more })).environment;
const replace = async (project, environment, ...updateMask) =>
  (await api.updateProject({ project, settings: { environment }, updateMask })).environment;

describe("a project's environment", () => {
  it('is stored in a normal form, and published with the project', async () => {
    const published = await board.testbed.follow(topics.project);
    const project = await board.project({
      environment: {
        installCommand: ' npm ci\r\n',
        installGeneration: 7,
        installInputs: ['./vendor/', 'vendor'],
        variables: { TZ: 'UTC', buildTime: 'soon' },
        services: [{ name: 'DB', command: 'postgres' }],
        allowedHosts: ['https://API.example.com/v1?x', 'api.example.com.', '10.1.2.3/8'],
        registries: { NPM: 'https://npm.example.com' },
        files: [{ path: '~/./.npmrc', template: '\uFEFFa=${A}\r\n' }],
      },
    });
    const expected = {
      installCommand: 'npm ci',
      installGeneration: 0,
      installInputs: ['vendor'],
      variables: { TZ: 'UTC', buildTime: 'soon' },
      services: [{ name: 'db', command: 'postgres', readyCommand: '' }],
      allowedHosts: ['api.example.com', '10.0.0.0/8'],
      deniedHosts: [],
      openInternet: false,
      registries: { npm: 'https://npm.example.com/' },
      files: [{ path: '~/.npmrc', template: 'a=${A}\n' }],
    };
    expect(await environmentOf(project)).toEqual(expected);
    expect((await until(() => published.get(project))).environment).toEqual(expected);
  });

  it('changes by field or as a whole, and only ClearInstalls raises the generation', async () => {
    const project = await board.project({ environment: { variables: { A: '1' } } });
    await api.clearInstalls({ project });
    const given = { installCommand: 'make', openInternet: true, installGeneration: 9 };
    expect(await replace(project, given, 'environment.install_command')).toMatchObject({
      installCommand: 'make',
      variables: { A: '1' },
      openInternet: false,
    });
    const whole = await replace(project, given, 'environment');
    expect([whole.variables, whole.openInternet, whole.installGeneration]).toEqual([{}, true, 1]);
    await expect(replace(project, given, 'environment.install_generation')).rejects.toThrow(
      'There is no field',
    );

    const tried = await edit(project, { add: { variables: { B: '2' } } }, { validateOnly: true });
    expect(tried.variables).toEqual({ B: '2' });
    expect(await environmentOf(project)).toEqual(whole);
  });

  it('loses nothing when several people add at once', async () => {
    const project = await board.project();
    const names = [...'ABCDEF'];
    await Promise.all(
      names.map((name) =>
        edit(project, { add: { variables: { [name]: '' }, allowedHosts: [`${name}.test`] } }),
      ),
    );
    const { variables, allowedHosts } = await environmentOf(project);
    expect(Object.keys(variables)).toEqual(names);
    expect(allowedHosts).toHaveLength(names.length);
  });

  it('replaces and removes entries by name', async () => {
    const services = [
      { name: 'db', command: 'old', readyCommand: 'ping' },
      { name: 'web', command: 'serve', readyCommand: 'curl' },
    ];
    const files = [{ path: '.env', template: 'old' }];
    const project = await board.project({ environment: { services, files, variables: { A: '' } } });
    const edited = await edit(project, {
      add: {
        services: [{ name: 'db', command: 'new' }],
        files: [{ path: './.env', template: 'new' }],
      },
      remove: { variables: ['A'], readyCommands: ['web'] },
    });
    expect([edited.services, edited.files, edited.variables]).toEqual([
      [
        { name: 'db', command: 'new', readyCommand: 'ping' },
        { name: 'web', command: 'serve', readyCommand: '' },
      ],
      [{ path: '.env', template: 'new' }],
      {},
    ]);
    await expect(edit(project, { remove: { services: ['bd'] } })).rejects.toThrow(
      'no service "bd"',
    );
  });

  it('moves a host between allowed and denied, however often it is asked', async () => {
    const project = await board.project({ environment: { deniedHosts: ['*.ads.test'] } });
    const host = 'cdn.test';
    await api.denyHost({ project, host });
    await api.allowHost({ project, host });
    const { environment } = await api.allowHost({ project, host });
    expect(environment).toMatchObject({ allowedHosts: [host], deniedHosts: ['*.ads.test'] });
    await expect(api.allowHost({ project, host: 'a.ads.test' })).rejects.toThrow('is denied');
  });
});

describe('a refused host', () => {
  const hosts = (...entries) => entries.map((entry) => ({ entry }));
  const failure = (...entries) => ({
    ...{ result: Result.FAILED, needsPerson: true, hostRefused: true },
    summary: 'The install failed.',
    refusedHosts: hosts(...entries),
  });
  const listed = async (card) => (await board.get(card)).refusedHosts.map(({ entry }) => entry);

  async function running() {
    const project = await board.project();
    const card = await board.add(project, { column: 'in_progress' });
    return { project, card, round: await board.nextRound(card) };
  }

  async function refuse(card, round, ...entries) {
    const progress = { activity: Activity.RUNNING, refusedHosts: hosts(...entries) };
    await round.report({ state: JobState.RUNNING, progress });
    await board.shows(card, { refusedHosts: hosts(...entries) });
  }

  it('parks the card for an owner, who can allow host after host with no further click', async () => {
    const { project, card, ...first } = await running();
    let { round } = first;
    for (const host of ['a.test', 'b.test', 'c.test', 'd.test']) {
      await round.end(failure(host));
      expect(await board.get(card)).toMatchObject({
        waiting: { reason: 'host_refused' },
        needs: 'owner',
        actions: expect.arrayContaining(['run']),
        refusedHosts: hosts(host),
      });
      await api.allowHost({ project, host });
      round = await board.nextRound(card);
    }
    expect(await listed(card)).toEqual([]);
    expect((await board.history(card)).map(({ text }) => text)).toEqual(
      expect.arrayContaining([
        'Was refused a.test in round 1.',
        'Allowed a.test, which jobs can now reach.',
      ]),
    );
  });

  it('keeps the card parked until every host is denied, and ignores other changes', async () => {
    const { project, card, round } = await running();
    await round.end(failure('a.test', 'b.test', '*.test', '0.0.0.0/0', 'no host'));
    await api.allowHost({ project, host: 'other.test' });
    await api.denyHost({ project, host: 'a.test' });
    expect(await listed(card)).toEqual(['b.test']);
    expect((await board.get(card)).waiting.reason).toBe('host_refused');
    await api.denyHost({ project, host: 'b.test' });
    await board.nextRound(card);
  });

  it('parks nothing if it was allowed before the end was reported', async () => {
    const { project, card, round } = await running();
    await api.allowHost({ project, host: '*.test' });
    await round.end(failure('a.test'));
    await board.nextRound(card);
  });

  it('leaves a card parked that failed for another cause', async () => {
    const { project, card, round } = await running();
    await round.end({ ...failure('a.test'), hostRefused: false });
    await api.allowHost({ project, host: 'a.test' });
    expect((await board.get(card)).waiting.reason).toBe('intervention');
  });

  it('is news for the agent at work, told once, and costs no round if it goes unheard', async () => {
    const { project, card, round } = await running();
    await refuse(card, round, 'a.test');
    await Promise.all([1, 2].map(() => api.allowHost({ project, host: 'a.test' })));
    const { messages } = await round.tools.listMessages({});
    expect(messages).toMatchObject([{ text: expect.stringContaining('Allowed a.test') }]);
    await until(() => board.jobsOf(card)[0].lastMessage === 1);
    await round.end({ commit: 'a1' });
    await board.pullRequest(card, 'a1');
    await board.shows(card, { column: 'finished', rounds: [{ number: 1 }] });
  });

  it('answers the question in which the agent asked for it, and no other', async () => {
    const { project, card, round } = await running();
    await refuse(card, round, 'a.test');
    for (const text of ['May I reach https://a.test/sdk.tgz?', 'Is data.test the right name?']) {
      await round.tools.askQuestion({ card, text });
    }
    await round.end({ result: Result.NO_OUTCOME });
    await api.allowHost({ project, host: 'a.test' });
    expect((await board.get(card)).questions.map(({ answer }) => answer)).toEqual([
      'Allowed a.test, which jobs can now reach.',
      undefined,
    ]);
  });

  it('is listed for a check too, and the open internet settles only a public one', async () => {
    const { project, card, round } = await running();
    await round.end({ commit: 'a1' });
    const refusedHosts = [{ entry: 'a.test' }, { entry: '10.1.2.3:5432', name: 'db.test' }];
    await board.pullRequest(card, 'a1', { checks: [{ name: 'check', refusedHosts }] });
    await board.shows(card, { refusedHosts });
    await replace(project, { openInternet: true }, 'environment.open_internet');
    expect(await listed(card)).toEqual(['10.1.2.3:5432']);
  });
});
