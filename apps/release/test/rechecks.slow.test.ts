import { Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { refused } from './refusals.js';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => {
  release = await openReleaseTestbed({ YARDMASTER_RELEASE_INSTALL_POLL_MS: '200' });
});
afterEach(() => release.closePullRequests());
afterAll(() => release.testbed.close());

const [RED, GREEN] = [Result.REJECTED, Result.SUCCEEDED].map((result) => ({ outcome: { result } }));
const end = async (owner, status) => owner.report(await owner.nextJob(), status);

const countOf = async (table, { key }) =>
  (await release.testbed.query(`SELECT FROM release.${table} WHERE project = $1`, [key])).length;

/** Waits for a whole reconcile run that begins after this call, by having it see a new title. */
async function reconciled(card) {
  const tell = async () => {
    const read = () =>
      release.testbed.query('SELECT * FROM release.changes WHERE card = $1', [card.key]);
    const title = `${Math.random()}`;
    await card.tell({ title });
    await until(async () => {
      const [row] = await read();
      return row.title === title && row.revision === row.settled_revision;
    });
  };
  await tell();
  await tell();
}

async function failing(project, news = {}) {
  const card = project.card();
  await card.work({ [card.key]: '1' }, news);
  await end(card, RED);
  await card.shows({ checksState: 'failed' });
  return card;
}

describe('the environment', () => {
  it('voids a result when it changes, unless only its hosts or the order of its variables do', async () => {
    const project = await release.project({ check: null });
    const variables = { A: '1', B: '2' };
    await project.configure('true', '', { variables });
    const card = project.card();
    await card.green({ a: '1' });
    await project.configure('true', '', { variables: { B: '2', A: '1' }, openInternet: true });
    const hosts = 'SELECT FROM release.check_settings WHERE project = $1 AND hosts <> $2';
    await until(async () => (await release.testbed.query(hosts, [project.key, ''])).length);
    await reconciled(card);
    expect(await countOf('checks', project)).toBe(1);

    await project.configure('true', '', { variables: { A: '2' } });
    await end(card, RED);
    await card.shows({ checksState: 'failed' });
    await project.configure('true', '', { variables });
    await card.shows({ checksState: 'pending' });
  });

  it('runs a check again whose host was allowed before it ended', async () => {
    const project = await release.project();
    const card = project.card();
    await card.work({ a: '1' });
    const job = await card.nextJob();
    await project.configure('true', '', { allowedHosts: ['example.com'] });
    await card.report(job, refused('example.com'));
    await card.runCheck();
    await card.shows({ checksState: 'passed' });
  });

  it('lets the train pass a card that was refused a host, and does not try that one again', async () => {
    const project = await release.project();
    const [held, other] = [project.card(), project.card()];
    await held.green({ a: '1' });
    await project.push('main', { moved: '1' });
    await held.wantMerge();
    await end(held, refused('a.example', 'b.example'));
    await held.shows({ problem: expect.stringContaining('a.example and b.example') });
    await other.green({ b: '1' });
    await other.wantMerge();
    await other.shows({ state: 'merged' });
    expect(await countOf('checks', project)).toBe(3);
    expect(held.pull).toMatchObject({ state: 'open', hostRefused: true });

    await project.configure('true', '', { deniedHosts: ['a.example', 'b.example'] });
    const base = await project.base();
    const isUpdated = async () => (await project.origin.resolve(`${held.pull.head}^`)) === base;
    await until(async () => (await isUpdated()) && held.jobs()[0]?.check.commit === held.pull.head);
    await held.runCheck();
    await held.shows({ state: 'merged' });
  });
});

describe('a recheck', () => {
  it('keeps a green card from merging, though its event is late', async () => {
    const card = (await release.project()).card();
    await card.green({ a: '1' });
    release.peers.onConfirm.set(card.key, () => (release.peers.changes.get(card.key).rechecks = 1));
    await card.wantMerge();
    await until(() => release.peers.confirmed.filter((each) => each.card === card.key).length > 1);
    await card.tell({});
    await end(card, RED);
    await card.shows({ state: 'open', checksState: 'failed' });
  });

  it('checks the base again only if asked, and then frees the other cards that wait for it', async () => {
    const project = await release.project();
    const [one, other] = [await failing(project), await failing(project)];
    await end(project.baseChecks, RED);
    await one.shows({ baseCheck: { state: 'failed' } });
    await other.tell({ rechecks: 1 });
    await end(other, RED);
    await other.shows({ seenRechecks: 1, baseCheck: { state: 'failed' } });
    expect(await countOf('base_checks', project)).toBe(1);

    await other.tell({ rechecks: 2, recheckBase: true });
    await end(project.baseChecks, GREEN);
    await end(one, RED);
    await one.shows({ checksState: 'failed', baseCheck: { state: 'passed' } });
  });
});

describe('the check of the base', () => {
  it('is shared by cards with the same tags, and outlives a restart', async () => {
    const project = await release.project();
    const tags = [{ name: 'mac', source: 'the card' }];
    const cards = [await failing(project), await failing(project)];
    const tagged = await failing(project, { tags });
    await until(() => project.baseChecks.jobs().length === 2);
    const [plain, mac] = project.baseChecks
      .jobs()
      .toSorted((a, b) => a.tags.length - b.tags.length);
    expect(mac).toMatchObject({ tags, check: { branch: 'main', commit: await project.base() } });
    await release.whileDown(() => project.baseChecks.report(plain, GREEN));
    for (const card of cards) await card.shows({ baseCheck: { state: 'passed' } });
    expect(tagged.pull.baseCheck.state).toBe('pending');

    await tagged.work({ more: '1' });
    await until(() => project.baseChecks.jobs().length === 0);
  });

  it('runs to its end though the base moves, and a pass is final for that failure', async () => {
    const project = await release.project();
    const card = await failing(project);
    const job = await project.baseChecks.nextJob();
    await project.push('main', { moved: '1' });
    await reconciled(card);
    await project.baseChecks.report(job, GREEN);
    await card.shows({ baseCheck: { state: 'passed' } });
    await project.push('main', { moved: '2' });
    await reconciled(card);
    expect(await countOf('base_checks', project)).toBe(1);
  });

  it.each(['merge', 'squash', 'rebase'])(
    'is not needed after a %s by the train',
    async (mergeMethod) => {
      const project = await release.project();
      await project.setForge({ mergeMethod });
      const first = project.card();
      await first.green({ a: '1' });
      await first.wantMerge();
      await first.shows({ state: 'merged' });
      const card = await failing(project);
      expect(card.pull.baseCheck).toMatchObject({ state: 'passed', check: undefined });

      await card.tell({ rechecks: 1, recheckBase: true });
      await end(card, RED);
      await end(project.baseChecks, RED);
      await card.shows({ baseCheck: { state: 'failed' } });
    },
  );

  it('updates a card that started from a failing base, though it fails only after the mend', async () => {
    const project = await release.project({ check: '! grep red state', files: { state: 'red' } });
    const first = await failing(project);
    await project.baseChecks.runCheck();
    await first.shows({ baseCheck: { state: 'failed' } });
    const late = project.card();
    const commit = await late.work({ b: '1' });
    await project.push('main', { state: 'green' });
    await project.baseChecks.runCheck();
    await first.runCheck();
    await reconciled(late);
    expect(await late.runCheck()).toBe(commit);
    await late.runCheck();
    await late.shows({ checksState: 'passed', judgedCommit: commit });
  });

  it('is tried again if it could not be run, and waits for an owner if it was refused a host', async () => {
    const project = await release.project();
    const card = await failing(project);
    await end(project.baseChecks, { outcome: { result: Result.FAILED, summary: 'No disk.' } });
    await end(project.baseChecks, refused('example.com'));
    const problem = expect.stringMatching(/^The check of the base failed after.*example\.com/);
    await card.shows({ problem, hostRefused: true, baseCheck: { state: 'pending' } });
    await reconciled(card);
    expect(await countOf('base_checks', project)).toBe(2);

    await project.configure('true', '', { allowedHosts: ['example.com'] });
    await end(project.baseChecks, GREEN);
    await card.shows({ problem: undefined, checksState: 'failed', baseCheck: { state: 'passed' } });
  });
});

describe('installing ahead', () => {
  const seen = ({ key }, commit) =>
    until(async () => {
      const sql = 'SELECT * FROM release.installs WHERE project = $1 AND seen_commit = $2';
      return (await release.testbed.query(sql, [key, commit]))[0];
    });

  it("follows the install's settings and the base's inputs, and does not retry a failure", async () => {
    const { installs, ...project } = await release.project();
    const environment = { installCommand: 'npm ci' };
    await project.configure('true', '', environment);
    const job = await installs.nextJob();
    expect(job).toMatchObject({ order: '~', baseBranch: 'main', check: { installOnly: true } });
    await installs.report(job, RED);
    await until(() => installs.jobs().length === 0);
    await project.configure('make', '', { ...environment, allowedHosts: ['example.com'] });
    expect(await seen(project, await project.push('main', { code: '1' }))).toMatchObject({
      job: null,
    });

    await project.push('main', { 'web/package-lock.json': '{}' });
    await end(installs, GREEN);
    await project.configure('true', '', { ...environment, installInputs: ['deps'] });
    await end(installs, GREEN);
    await until(() => installs.jobs().length === 0);
    const other = await project.push('main', { 'package.json': '{}' });
    expect(await seen(project, other)).toMatchObject({ job: null });

    const card = project.card();
    await card.green({ 'deps/list': '1' });
    expect(installs.jobs()).toEqual([]);
    await card.wantMerge();
    await installs.nextJob();
    await project.configure('true');
    await until(() => installs.jobs().length === 0);
    expect(await countOf('installs', project)).toBe(0);
  });
});
