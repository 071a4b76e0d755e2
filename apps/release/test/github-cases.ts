import { until } from '#testing';
import { appCredential, githubDriver } from './github-driver.js';

const FIELDS = { title: 'Work', description: 'Why', base: 'main', draft: false };

/** What is particular to GitHub, beyond the contract. */
export function githubCases(double) {
  let github, driver, repository, forge, head;

  beforeEach(() => {
    github = double();
    driver = githubDriver(github);
    ({ repository } = driver);
    repository.settings.computingReads = 0;
    forge = driver.forge();
    head = repository.commit('work', { 'work.txt': 'Work\n' });
  });

  afterEach(() => {
    Object.assign(github.faults, { down: false, retryAfter: 0, afterActing: undefined });
    Object.assign(github.app, { installed: true, tokenSeconds: 3600 });
    github.rateLimit.limit = 5000;
  });

  async function mergeRequest() {
    const { number } = await forge.openPull('work', FIELDS);
    const base = { branch: 'main', commit: repository.branches.get('main') };
    return { number, head, base, title: 'Land it', trailers: [] };
  }

  test("the account is a token's user or an app's bot, and unknown for an app's token", async () => {
    const accountOf = (credential) => driver.forge({ credential }).account();
    expect(await accountOf({ token: github.token })).toEqual({
      name: 'Yard Bot',
      email: '9008+yard-bot@users.noreply.127.0.0.1',
    });
    expect(await accountOf(appCredential(github))).toEqual({
      name: 'yard-app[bot]',
      email: '9013+yard-app[bot]@users.noreply.127.0.0.1',
    });
    expect(await accountOf({ token: github.accounts.installationToken().token })).toBeUndefined();
  });

  test('a 403 asks for a permission only if one is missing', async () => {
    const message = 'Repository was archived so is read-only.';
    github.faults.refusing = { route: /^POST .*pulls$/, status: 403, message };
    const refusal = await forge.openPull('work', FIELDS).catch((error) => error);
    github.faults.refusing = undefined;
    expect(refusal.message).toMatch(/^GitHub refused with "Repository was archived[^"]*"; put/);
  });

  describe('pull requests', () => {
    test('one whose reply was lost is found, not opened again', async () => {
      github.faults.afterActing = /^POST .*pulls$/;
      await expect(forge.openPull('work', FIELDS)).rejects.toMatchObject({ kind: 'down' });
      expect(await forge.openPull('work', FIELDS)).toMatchObject({ number: 1 });
      expect(repository.pulls).toHaveLength(1);
    });

    test('a number that is unknown is told from a repository that is hidden', async () => {
      await expect(forge.getPull(7)).rejects.toMatchObject({ kind: 'refused' });
      const hidden = driver.forge({ url: `${github.url}/acme/hidden.git` });
      await expect(hidden.getPull(7)).rejects.toMatchObject({ kind: 'permission' });
    });

    test('two who open at once get the same one', async () => {
      const both = await Promise.all(
        [forge, driver.forge()].map((f) => f.openPull('work', FIELDS)),
      );
      expect(both).toMatchObject([{ number: 1 }, { number: 1 }]);
    });

    test('a closing comment whose reply was lost is not made again', async () => {
      const { number } = await forge.openPull('work', FIELDS);
      github.faults.afterActing = /^POST .*comments$/;
      await expect(forge.closePull(number, 'Moved.')).rejects.toMatchObject({ kind: 'down' });
      await forge.closePull(number, 'Moved.');
      expect(repository.pull(number)).toMatchObject({ state: 'closed', comments: ['Moved.'] });
    });

    test('a plan without drafts gets an ordinary one, and a long title is cut', async () => {
      repository.settings.drafts = false;
      const { number } = await forge.openPull('work', {
        ...FIELDS,
        title: '🚂'.repeat(250),
        draft: true,
      });
      await forge.updatePull(number, { draft: true });
      expect(repository.pull(number)).toMatchObject({
        draft: false,
        title: `${'🚂'.repeat(127)}…`,
      });
    });

    test('a review after exactly one full page of them is seen', async () => {
      const { number } = await forge.openPull('work', FIELDS);
      for (let n = 0; n < 100; n++)
        repository.review(number, { author: 'reader', state: 'COMMENTED' });
      expect(await forge.changesRequested(number)).toBeUndefined();
      repository.review(number, { author: 'writer', state: 'CHANGES_REQUESTED', body: 'No.' });
      repository.review(number, { author: 'writer', state: 'COMMENTED', body: 'Still no.' });
      expect(await forge.changesRequested(number)).toMatchObject({ text: 'No.' });
    });
  });

  describe('merging', () => {
    test('it waits while GitHub computes, and merges once though the reply is lost', async () => {
      repository.settings.computingReads = 2;
      const request = await mergeRequest();
      expect(await forge.merge(request)).toBe('not_yet');
      github.faults.afterActing = /^PUT .*merge$/;
      await expect(forge.merge(request)).rejects.toMatchObject({ kind: 'down' });
      expect(await forge.merge(request)).toBe('merged');
      expect(repository.bare.git(['rev-list', '--count', '--merges', 'main'])).toBe('1');
    });

    test('a background merge is taken up again after a restart', async () => {
      repository.settings.asyncMerge = true;
      const request = await mergeRequest();
      expect(await forge.merge(request)).toBe('not_yet');
      expect(await driver.forge().merge(request)).toBe('merged');
    });

    test("in GitHub's queue is not merged, and being dropped from it is said", async () => {
      repository.settings.asyncMerge = true;
      repository.protect('main', { queue: true });
      const request = await mergeRequest();
      const enqueue = async () => {
        for (let n = 0; n < 3; n++) expect(await forge.merge(request)).toBe('not_yet');
        expect(repository.pull(1).queued).toBe(true);
      };
      await enqueue();
      repository.pull(1).queued = false;
      await expect(forge.merge(request)).rejects.toThrow('merge queue dropped');
      await enqueue();
      repository.runQueue();
      expect(await forge.merge(request)).toBe('merged');
    });

    test('one that somebody has pointed at another base does not merge', async () => {
      const request = await mergeRequest();
      repository.commit('other', { other: 'Other\n' });
      repository.pull(1).base = 'other';
      await expect(forge.merge(request)).rejects.toThrow('now leads into other');
    });
  });

  describe('checks and deployments', () => {
    test('130 check runs are all read, and an end that is not a pass has failed', async () => {
      const ends = ['neutral', 'skipped', 'cancelled', 'timed_out', 'action_required', null];
      for (let n = 0; n < 124; n++) repository.check(head, { name: `${n}`, conclusion: 'success' });
      for (const conclusion of ends) repository.check(head, { name: `${conclusion}`, conclusion });
      const checks = await forge.listChecks(head);
      expect(
        checks
          .slice(124)
          .map(({ state }) => state)
          .join(),
      ).toBe('passed,passed,failed,failed,failed,running');
      expect(await forge.listChecks(head)).toEqual(checks);
    });

    test('a log ends where the job failed; without one, the summary stands in', async () => {
      const lines = [
        ...Array(9000).fill('é'),
        '\u001b[31m1 failed\u001b[0m',
        '##[error]Exit 1',
        'Clean-up',
      ];
      const log = lines.map((line) => `2026-01-02T03:04:05.1234567Z ${line}\n`).join('');
      repository.check(head, { name: 'test', conclusion: 'failure', log, summary: 'It failed' });
      const [check] = await forge.listChecks(head);
      const text = await forge.readLog(check);
      expect(text).toMatch(/^[é\n]{9000,}1 failed\n##\[error\]Exit 1$/);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(16_384);

      const token = github.accounts.addToken({ permissions: { actions: undefined } });
      expect(await driver.forge({ credential: { token } }).readLog(check)).toBe('It failed');
    });

    test('the failed jobs of a workflow run are run again with one request', async () => {
      for (const name of ['a', 'b'])
        repository.check(head, { name, conclusion: 'failure', log: '' });
      repository.check(head, { name: 'other CI', conclusion: 'failure' });
      const possible = (await forge.listChecks(head)).filter(({ canRerun }) => canRerun);
      await forge.rerunChecks(possible);
      const states = (await forge.listChecks(head)).map(({ state }) => state);
      expect(states).toEqual(['running', 'running', 'failed']);
    });

    test.each([
      [[undefined], 'pending'],
      [['in_progress', 'success'], 'succeeded'],
      [['success', 'inactive'], 'succeeded'],
      [['in_progress', 'inactive'], 'failed'],
      [['error'], 'failed'],
    ])('a production deployment with %j is %s', async (states, state) => {
      repository.deploy(head, { environment: 'staging', state: 'success' });
      expect(await forge.deployment(head)).toBeUndefined();
      for (const next of states) repository.deploy(head, { state: next });
      expect(await forge.deployment(head)).toMatchObject({ state });
    });
  });

  describe('credentials and errors', () => {
    test("an app's token is kept, and renewed when it is revoked or about to expire", async () => {
      const app = driver.forge({ credential: appCredential(github) });
      const before = github.app.issued.length;
      await app.connect();
      expect(github.app.issued).toHaveLength(before + 1);

      github.app.tokenSeconds = 60;
      github.accounts.revoke(github.app.issued.at(-1));
      await expect(app.listOpenPulls()).rejects.toMatchObject({ kind: 'credential' });
      await app.listOpenPulls();
      await app.gitAccess();
      expect(github.app.issued).toHaveLength(before + 3);
    });

    test('each mistake in the settings is named', async () => {
      const token = (options) => ({ credential: { token: github.accounts.addToken(options) } });
      const app = (changes) => ({ credential: { ...appCredential(github), ...changes } });
      repository.settings.methods = ['merge'];
      github.app.installed = false;
      for (const [settings, words] of [
        [token({ expiresAt: 1 }), 'may have expired'],
        [token({ permissions: { checks: undefined } }), 'checks=read'],
        [{ credential: { token: 'two\nlines' } }, 'on one line'],
        [{ credential: undefined }, 'needs a token'],
        [app({ privateKey: 'not a key' }), 'whole .pem file'],
        [app({ appId: '1' }), 'does not accept the credential'],
        [app({}), 'not installed on acme/'],
        [{ url: `${github.url}/acme/missing.git` }, 'check the address'],
        [{ url: `${github.url}/acme` }, 'https://HOST/OWNER/NAME'],
        [{ mergeMethod: 'squash' }, 'does not allow the merge method'],
      ]) {
        await expect(driver.forge(settings).connect()).rejects.toThrow(words);
      }
    });

    test('a read is tried twice, and an outage is called one', async () => {
      github.faults.afterActing = /^GET/;
      expect(await forge.listOpenPulls()).toEqual([]);
      github.faults.down = true;
      await expect(forge.listOpenPulls()).rejects.toMatchObject({ kind: 'down' });
    });

    test('when the hourly limit is spent, nothing is asked before it resets', async () => {
      github.rateLimit.limit = 0;
      const error = { kind: 'rate_limit', retryTime: new Date(github.rateLimit.reset * 1000) };
      await expect(forge.listOpenPulls()).rejects.toMatchObject(error);
      const asked = github.requests.length;
      await expect(forge.listChecks(head)).rejects.toMatchObject(error);
      expect(github.requests).toHaveLength(asked);
    });

    test('after a secondary limit it goes on by itself', async () => {
      github.faults.retryAfter = 1;
      const { retryTime } = await forge.listOpenPulls().catch((error) => error);
      github.faults.retryAfter = 0;
      await until(() => forge.listOpenPulls().catch(() => false));
      expect(Date.now()).toBeGreaterThanOrEqual(retryTime.getTime());
    });
  });
}
