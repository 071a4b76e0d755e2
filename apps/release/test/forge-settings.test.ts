import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { SavedWorkServiceDefinition } from '#contracts/release/v1/saved_work';
import { admin, openTestbed, person, service, startGitHub } from '#testing';
import { start } from '../src/main.js';
import { readSettings } from '../src/forge-settings/settings-validation.js';

let testbed, github, shop;
const owner = person('owner');

const as = (caller) => testbed.client(ForgeServiceDefinition, caller);
const connect = (project, credential, more = {}) =>
  testbed
    .client(RepositoryServiceDefinition, service)
    .connectRepository({ project, url: shop.url, forge: { kind: 'github', credential, ...more } });
const update = (caller, project, settings, credential = undefined) =>
  as(caller).updateForgeSettings({
    project,
    settings,
    updateMask: Object.keys(settings),
    credential,
  });

beforeAll(async () => {
  [testbed, github] = [await openTestbed(), await startGitHub()];
  shop = github.createRepository('acme/shop', { branch: 'trunk', files: { 'go.mod': 'module x' } });
  await testbed.start(start);
});
afterAll(() => Promise.all([testbed.close(), github.close()]));

it.each([
  ['https://github.com/acme/shop', { token: 't' }, 'github'],
  ['git@github.com:acme/shop.git', undefined, 'git'],
  ['https://github.com.example/acme/shop', undefined, 'git'],
])('takes %s, with %j, for %s', (url, credential, kind) => {
  const typed = { kind: '', url, apiUrl: '', mergeMethod: '', expectedChecks: [] };
  expect(readSettings(typed, credential).kind).toBe(kind);
});

it('looks into a private repository, and stores its token encrypted', async () => {
  const credential = { token: `${github.token}\n` };
  const suggested = await testbed
    .client(RepositoryServiceDefinition, admin)
    .inspectRepository({ url: shop.url, forge: { kind: 'github', credential } });
  expect(suggested).toMatchObject({ baseBranch: 'trunk', checkCommand: 'go test ./...' });

  await connect('A', credential);
  const shown = await as(person('member')).getForgeSettings({ project: 'A' });
  expect(shown).toMatchObject({ kind: 'github', baseBranch: 'trunk', credentialKind: 'token' });
  const stored = await testbed.query(
    "SELECT *, encode(sealed_credential, 'escape') AS sealed FROM release.repositories",
  );
  expect(JSON.stringify([shown, stored])).not.toContain(github.token);
});

it('refuses a change that is based on older settings', async () => {
  await connect('V', { token: github.token });
  const { version } = await as(admin).getForgeSettings({ project: 'V' });
  const change = {
    project: 'V',
    settings: { mergeMethod: 'squash' },
    updateMask: ['merge_method'],
    version,
  };
  expect(await as(admin).updateForgeSettings(change)).toMatchObject({ version: version + 1 });
  await expect(as(admin).updateForgeSettings(change)).rejects.toThrow('changed since you read it');
});

it('says what is wrong with settings, and saves none of them', async () => {
  const readOnly = github.accounts.addToken({ permissions: { contents: 'read' } });
  const token = github.token;
  const cases = [
    [undefined, {}, /needs a token/],
    [{ token: 'two words' }, {}, /not a token/],
    [{ token: 'unheard-of' }, {}, /credential|token/],
    [{ token: readOnly }, {}, /contents/i],
    [{ appId: '1', privateKey: 'a key' }, {}, /\.pem/],
    [{ token }, { kind: 'git' }, /Plain git takes no credential/],
    [{ token }, { kind: 'gitlab' }, /one of git, github, gitea/],
    [{ token }, { apiUrl: `http://me:${token}@127.0.0.1/` }, /no user name/],
  ];
  for (const [credential, more, sentence] of cases) {
    const { message } = await connect('B', credential, more).catch((error) => error);
    expect(message).toMatch(sentence);
    expect(message).not.toContain(token);
  }
  await expect(as(owner).getForgeSettings({ project: 'B' })).rejects.toThrow('no project');
});

it('lets an owner replace the credential and set the rest, if they work', async () => {
  const first = github.accounts.addToken();
  await connect('C', { token: first });
  await expect(update(owner, 'C', {}, { token: 'wrong' })).rejects.toMatchObject({
    reason: 'FORGE_CREDENTIAL',
  });
  const settings = { mergeMethod: 'squash', expectedChecks: ['test', 'lint, strictly'] };
  expect(await update(owner, 'C', settings)).toMatchObject(settings);

  github.accounts.revoke(first);
  await expect(update(owner, 'C', { mergeMethod: 'rebase' })).rejects.toThrow();
  expect(await update(owner, 'C', {}, { token: github.token })).toMatchObject(settings);
  for (const call of [
    () => update(person('approver'), 'C', settings),
    () => as(person('approver')).getWebhookSecret({ project: 'C' }),
  ]) {
    await expect(call()).rejects.toMatchObject({ reason: 'ROLE' });
  }
});

it('lets only an admin name a host, and sends a new one no stored credential', async () => {
  await connect('D', { token: github.token });
  const other = await startGitHub();
  try {
    const { url } = other.createRepository();
    for (const move of [{ url }, { apiUrl: other.apiUrl }]) {
      await expect(update(owner, 'D', move)).rejects.toMatchObject({ reason: 'ADMIN' });
      await expect(update(admin, 'D', move)).rejects.toThrow('stored credential is not for');
    }
    expect(other.requests).toEqual([]);
    const moved = await update(admin, 'D', { url }, { token: other.token });
    expect(moved).toMatchObject({ url, baseBranch: 'main' });
  } finally {
    await other.close();
  }
});

it("lends a runner an App's present token, only for a project that it may serve", async () => {
  github.app.tokenSeconds = 60;
  await connect('APP', { appId: `${github.app.id}`, privateKey: github.app.privateKey });
  const runner = as({ kind: 'runner', id: 'one', name: 'one', projects: [], tags: [] });
  const first = await runner.getGitCredential({ project: 'APP' });
  const second = await runner.getGitCredential({ project: 'APP' });
  expect(second.authorization).not.toBe(first.authorization);
  expect(github.accounts.identify(second.authorization).login).toBe('yard-app[bot]');

  const stranger = as({ kind: 'runner', id: 'two', name: 'two', projects: ['B'], tags: [] });
  await expect(stranger.getGitCredential({ project: 'APP' })).rejects.toThrow('no project');
  await expect(as(admin).getGitCredential({ project: 'APP' })).rejects.toThrow('cannot do this');
});

it("lends a credential for a submodule only on the project's forge, and an App's only to read", async () => {
  const [library, closed] = ['acme/library', 'acme/closed'].map((name) =>
    github.createRepository(name),
  );
  closed.settings.hasApp = false;
  await connect('TOKEN', { token: github.token });
  await connect('APP', { appId: `${github.app.id}`, privateKey: github.app.privateKey });
  const runner = as({ kind: 'runner', id: 'one', name: 'one', projects: [], tags: [] });
  const lent = async (project, submoduleUrl) =>
    (await runner.getGitCredential({ project, submoduleUrl })).authorization;
  const grantOf = async (project) => github.accounts.identify(await lent(project, library.url));

  expect((await grantOf('TOKEN')).login).toBe('yard-bot');
  const { repositories, permissions } = await grantOf('APP');
  expect([repositories, permissions]).toEqual([['library'], { contents: 'read' }]);
  expect(await lent('APP', closed.url)).toBe('');
  const { host, hostname } = new URL(github.url);
  for (const url of [
    `https://${host}/acme/library.git`,
    `http://${hostname}/acme/library.git`,
    `http://${host}@elsewhere.example/acme/library.git`,
    `http://${host}\\@elsewhere.example/acme/library.git`,
    `ssh://${host}/acme/library.git`,
    '../library.git',
    '',
  ]) {
    expect([url, await lent('TOKEN', url)]).toEqual([url, '']);
  }
});

it('takes a webhook only if its bytes are signed with the present secret', async () => {
  await connect('E', { token: github.token });
  shop.webhooks.subscribe(await as(owner).getWebhookSecret({ project: 'E' }));
  const { headers, body } = shop.webhooks.deliveries.at(-1);
  const send = (change) =>
    as(service).receiveWebhook({ project: 'E', headers, body: Buffer.from(body), ...change });
  const refused = { code: 'UNAUTHENTICATED', reason: 'WEBHOOK_SIGNATURE' };

  await send({});
  for (const change of [{ headers: {} }, { body: Buffer.from(`${body} `) }, { project: 'NONE' }]) {
    await expect(send(change)).rejects.toMatchObject(refused);
  }
  await as(owner).renewWebhookSecret({ project: 'E' });
  await expect(send({})).rejects.toMatchObject(refused);
});

it("asks the forge once for all of a project's saved work, where a stale list will do", async () => {
  await connect('F', { token: github.token });
  const commit = shop.commit('scrap', { scrap: 'x' }, { message: 'Half done' });
  shop.bare.git(['update-ref', 'refs/yardmaster/saved/F-1/a', commit]);
  const saved = testbed.client(SavedWorkServiceDefinition, owner);
  const list = async (card, allowStale) =>
    (await saved.listSavedWork({ card, allowStale })).savedWork;
  expect(await list('F-1', true)).toMatchObject([{ commit, subject: 'Half done' }]);

  github.faults.down = true;
  expect(await list('F-1', true)).toHaveLength(1);
  expect(await list('F-10', true)).toEqual([]);
  await expect(list('F-1', false)).rejects.toThrow('cannot be read');
  github.faults.down = false;
});
