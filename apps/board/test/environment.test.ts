import { topics } from '#bus';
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
