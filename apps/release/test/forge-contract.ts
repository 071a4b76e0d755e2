import { eventually, until } from '#testing';
import type { Forge, ForgeSettings } from '../src/forges/forge.js';
import { prepareFixtures } from './forge-fixtures.js';

/** A repository with one commit on `main`, and what outsiders do to it. */
export interface ForgeDriver {
  forge(settings?: Partial<ForgeSettings>): Forge;
  /** From now on nothing merges into the branch. */
  protect(branch: string): Promise<unknown>;
  stop(): Promise<unknown>;
}

export interface HostedDriver extends ForgeDriver {
  /** A credential that may read the repository, and not write to it. */
  readOnly: ForgeSettings['credential'];
  /** The most items that the forge gives at once, if that is not 100. */
  pageSize?: number;
  /** The second report of a name replaces the first. */
  setStatus(
    commit: string,
    status: { name: string; state: 'pending' | 'success' | 'failure' | 'error'; summary?: string },
  ): Promise<unknown>;
  /** Two checks of one name, of which one passes and one fails. Absent where that cannot be. */
  addNamesakes?(commit: string, name: string): Promise<unknown>;
  /** The reviewer's login is `by`. A line comment is on line 1 of work.txt. */
  review(
    number: number,
    review: { by: 'writer' | 'reader'; approves?: boolean; text: string; lineComment?: string },
  ): Promise<unknown>;
  merge(number: number): Promise<unknown>;
  close(number: number): Promise<unknown>;
  /** What a person sees on the pull request's page. */
  page(number: number): Promise<{ title: string; description: string; comments: string[] }>;
  /** A webhook delivery about the commit's status, which `setStatus` has just set. */
  webhook(
    commit: string,
  ): Promise<{ headers: Record<string, string>; body: Buffer; secret: string }>;
}

const METHODS = ['merge', 'squash', 'rebase'] as const;
const PATIENCE_MS = 120_000;

/** What every forge must do. `hosted` adds what those with pull requests of their own must. */
export function forgeContract(start: () => Promise<ForgeDriver | HostedDriver>, { hosted }) {
  let driver, forge, fixtures;

  beforeAll(async () => {
    driver = await start();
    forge = driver.forge();
    fixtures = await prepareFixtures(forge, {
      landing: [...METHODS, 'moved', 'conflict', 'protected', ...(hosted ? ['outsider'] : [])],
      unmerged: hosted ? ['edited', 'closed', 'reopened', 'abandoned', 'reviewed'] : [],
    });
  }, 5 * PATIENCE_MS);

  afterAll(async () => {
    await fixtures?.remove();
    await driver?.stop();
  });

  /** Asks until the forge has made up its mind, and returns its answer or its refusal. */
  const merge = (request, mirror, through = forge) =>
    until(async () => {
      const answer = await through.merge(request, mirror).catch((error) => error);
      return answer !== 'not_yet' && answer;
    }, PATIENCE_MS);

  test('connecting finds the default branch', async () => {
    expect(await forge.connect()).toEqual({ defaultBranch: 'main' });
  });

  test.each(METHODS)('%s lands the head once, and leaves the branch', async (mergeMethod) => {
    const fixture = await fixtures.open(mergeMethod);
    const through = driver.forge({ mergeMethod });
    expect(await merge(fixture.request, await fixtures.mirror(fixture), through)).toBe('merged');

    const tip = await fixtures.fetch(fixture.base);
    expect(await fixtures.git.run(['diff', tip, fixture.head])).toBe('');
    const [parents, subject] = (
      await fixtures.git.run(['log', '-1', '--format=%P%n%s', tip])
    ).split('\n');
    if (mergeMethod === 'merge') {
      expect(await fixtures.git.test(['merge-base', '--is-ancestor', fixture.head, tip])).toBe(
        true,
      );
    } else {
      expect(parents).toBe(fixtures.start);
      expect(subject).toMatch(mergeMethod === 'squash' ? 'Land squash' : 'Change');
    }

    if (mergeMethod === 'squash') {
      const trailers = await fixtures.git.run(['log', '-1', '--format=%(trailers)', tip]);
      expect(trailers.split('\n')).toEqual(expect.arrayContaining(fixture.request.trailers));
    }

    // The train asks again if it crashes between the merge and its record.
    const again = await merge(fixture.request, await fixtures.mirror(fixture), through);
    expect(hosted ? ['merged'] : ['merged', 'overtaken']).toContain(again);
    expect(await fixtures.fetch(fixture.base)).toBe(tip);
    expect(await fixtures.fetch(fixture.branch)).toBe(fixture.head);
    if (!hosted) return;
    const landed = { state: 'merged', head: fixture.head, mergedCommit: tip };
    expect(await forge.getPull(fixture.number)).toMatchObject(landed);
  });

  test('a commit pushed after the head was judged does not land', async () => {
    const fixture = await fixtures.open('moved');
    const mirror = await fixtures.mirror(fixture);
    await fixtures.push({
      [fixture.branch]: await fixtures.commit(fixture.head, { late: 'Unseen\n' }),
    });

    // Plain git pushes the judged commit itself, and so needs no refusal.
    expect(await merge(fixture.request, mirror)).toBe(hosted ? 'overtaken' : 'merged');
    expect(await fixtures.fetch(fixture.base)).toBe(hosted ? fixtures.start : fixture.head);
  });

  test('a base that has moved into conflict is left alone', async () => {
    const fixture = await fixtures.open('conflict');
    const mirror = await fixtures.mirror(fixture);
    const theirs = await fixtures.commit(fixtures.start, { 'work.txt': 'Theirs\n' });
    await fixtures.push({ [fixture.base]: theirs });

    expect(await merge(fixture.request, mirror)).toBe('overtaken');
    expect(await fixtures.fetch(fixture.base)).toBe(theirs);
  });

  test("a protected branch refuses, in the forge's words", async () => {
    const fixture = await fixtures.open('protected');
    await driver.protect(fixture.base);

    expect(await merge(fixture.request, await fixtures.mirror(fixture))).toMatchObject({
      kind: 'refused',
      message: expect.stringMatching(/approv|review|protect/i),
    });
    expect(await fixtures.fetch(fixture.base)).toBe(fixtures.start);
  });

  if (hosted) {
    pullRequests(() => ({ driver, forge, fixtures }));
    checksAndAccess(() => ({ driver, forge, fixtures }));
  }
}

function pullRequests(context) {
  test('a branch has one pull request, which can be redrafted, reworded and retargeted', async () => {
    const { driver, forge, fixtures } = context();
    const { pull, number, branch, head } = await fixtures.open('edited', { draft: true });
    expect(pull).toMatchObject({ state: 'open', draft: true, branch, base: 'main', head });
    expect(pull.url).toMatch(new RegExp(`^http.*/${number}$`));

    const twice = await fixtures.open('edited', { base: 'base/moved' });
    expect(twice.pull).toMatchObject({ number, draft: true, base: 'main' });

    await forge.updatePull(number, { draft: false });
    expect(await forge.getPull(number)).toMatchObject({ draft: false });
    expect(await driver.page(number)).toMatchObject({ title: 'edited', description: 'Why' });

    await forge.updatePull(number, { draft: true });
    await forge.updatePull(number, {
      title: 'Say "é" & <b>',
      description: 'New',
      base: 'base/moved',
    });
    expect(await driver.page(number)).toMatchObject({
      title: expect.stringContaining('Say "é" & <b>'),
      description: 'New',
    });
    expect((await forge.listOpenPulls()).filter((open) => open.branch === branch)).toMatchObject([
      { number, draft: true, base: 'base/moved' },
    ]);
  });

  test('closing twice comments once, and the branch can have a new pull request', async () => {
    const { driver, forge, fixtures } = context();
    const { number } = await fixtures.open('closed');
    await forge.closePull(number, 'Goes on elsewhere.');
    await forge.closePull(number, 'Goes on elsewhere.');

    expect(await forge.getPull(number)).toMatchObject({ state: 'closed' });
    expect((await driver.page(number)).comments).toEqual(['Goes on elsewhere.']);
    expect((await fixtures.open('closed')).number).not.toBe(number);
  });

  test('one that was closed can be reopened', async () => {
    const { forge, fixtures } = context();
    const { number } = await fixtures.open('reopened');
    await forge.closePull(number, 'Archived.');
    expect(await forge.reopenPull(number)).toMatchObject({ number, state: 'open' });
  });

  test('one that somebody else has closed is seen so, and does not merge', async () => {
    const { driver, forge, fixtures } = context();
    const fixture = await fixtures.open('abandoned');
    await driver.close(fixture.number);

    const { state, mergedCommit } = await forge.getPull(fixture.number);
    expect([state, mergedCommit]).toEqual(['closed', undefined]);
    await expect(
      forge.merge(fixture.request, await fixtures.mirror(fixture)),
    ).rejects.toMatchObject({
      kind: 'refused',
    });
  });

  test('one that somebody else has merged names the head that merged, whatever came later', async () => {
    const { driver, forge, fixtures } = context();
    const { number, branch, base, head } = await fixtures.open('outsider');
    await driver.merge(number);
    await fixtures.push({ [branch]: await fixtures.commit(head, { late: 'Unseen\n' }) });

    const mergedCommit = await fixtures.fetch(base);
    expect(await forge.getPull(number)).toMatchObject({
      state: 'merged',
      branch,
      head,
      mergedCommit,
    });
    expect((await forge.listOpenPulls()).map((open) => open.number)).not.toContain(number);
  });

  test('a request for changes counts if its author can write, until they approve', async () => {
    const { driver, forge, fixtures } = context();
    const { number, pull } = await fixtures.open('reviewed');
    // A forge's clock may tell only seconds.
    await eventually(async () => {
      await driver.review(number, { by: 'reader', text: 'Do as I say.' });
      expect((await forge.getPull(number)).version).not.toBe(pull.version);
    });
    expect(await forge.changesRequested(number)).toBeUndefined();

    await driver.review(number, { by: 'writer', text: 'Needs a test.', lineComment: 'A typo.' });
    expect(await forge.changesRequested(number)).toEqual({
      id: expect.any(String),
      author: 'writer',
      text: expect.stringMatching(/Needs a test\..*work\.txt.*A typo\./s),
    });

    await driver.review(number, { by: 'writer', approves: true, text: 'Good now.' });
    expect(await forge.changesRequested(number)).toBeUndefined();
  });
}

function checksAndAccess(context) {
  test('a commit has no checks at first, then the latest of each, from every page', async () => {
    const { driver, forge, fixtures } = context();
    const commit = fixtures.start;
    expect(await forge.listChecks(commit)).toEqual([]);

    const passing = Array.from({ length: driver.pageSize ?? 100 }, (_, index) => `shard ${index}`);
    await driver.setStatus(commit, { name: 'lint', state: 'failure', summary: 'Two errors' });
    await driver.setStatus(commit, { name: 'shard 0', state: 'failure' });
    for (const name of passing) await driver.setStatus(commit, { name, state: 'success' });
    await driver.setStatus(commit, { name: 'build', state: 'error' });
    await driver.setStatus(commit, { name: 'slow', state: 'pending' });
    await driver.addNamesakes?.(commit, 'twin');

    const checks = await forge.listChecks(commit);
    const named = (...states) =>
      checks
        .filter(({ state }) => states.includes(state))
        .map(({ name }) => name)
        .sort();
    const twin = driver.addNamesakes ? ['twin'] : [];
    expect(named('passed')).toEqual([...passing, ...twin].sort());
    expect(named('failed')).toEqual(['build', 'lint', ...twin]);
    expect(named('queued', 'running')).toEqual(['slow']);
    expect(new Set(checks.map(({ id }) => id)).size).toBe(checks.length);
    expect(await forge.readLog(checks.find(({ name }) => name === 'lint'))).toMatch('Two errors');
  });

  test('a webhook is believed only with a signature over its very bytes', async () => {
    const { driver, forge, fixtures } = context();
    const commit = await fixtures.fetch('work/edited');
    await driver.setStatus(commit, { name: 'lint', state: 'success' });
    const { headers, body, secret } = await driver.webhook(commit);
    const signedWith = (signature) =>
      Object.fromEntries(
        Object.entries(headers).flatMap(([name, value]) =>
          name.includes('signature') ? (signature ? [[name, signature]] : []) : [[name, value]],
        ),
      );

    expect(forge.verifyWebhook(headers, body, secret)).toEqual({ commit });
    expect(forge.verifyWebhook(headers, body, 'another')).toBeUndefined();
    expect(forge.verifyWebhook(headers, Buffer.from(`${body} `), secret)).toBeUndefined();
    expect(forge.verifyWebhook(signedWith(undefined), body, secret)).toBeUndefined();
    expect(forge.verifyWebhook(signedWith('short'), body, secret)).toBeUndefined();
  });

  test('a wrong credential is told from one that may only read, and never quoted', async () => {
    const { driver } = context();
    const token = '0123456789abcdef0123456789abcdef01234567';
    const wrong = driver.forge({ credential: { token } });
    const refusal = { kind: 'credential', message: expect.not.stringContaining(token) };
    await expect(wrong.connect()).rejects.toMatchObject(refusal);
    await expect(wrong.listOpenPulls()).rejects.toMatchObject(refusal);
    expect((await wrong.gitAccess()).url).not.toContain(token);

    const reader = driver.forge({ credential: driver.readOnly });
    await expect(reader.connect()).rejects.toMatchObject({ kind: 'permission' });
  });
}
