import { execa } from 'execa';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { Git } from '#git';
import { Refusal } from '#refusal';
import { commitFiles, createRepository, freeAddress, until } from '#testing';
import { start } from '../src/main.js';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterEach(() => release.closePullRequests());
afterAll(() => release.testbed.close());

const confirmations = ({ key }) => release.peers.confirmed.filter(({ card }) => card === key);
const problem = (pattern) => ({ state: 'open', problem: expect.stringMatching(pattern) });

/** Green cards, each of which adds a file of its own, and a base that has moved on since. */
async function behindTheBase(count, options?) {
  const project = await release.project(options);
  const cards = Array.from({ length: count }, project.card);
  for (const card of cards) await card.green({ [card.key]: '1' });
  await project.push('main', { other: '1' });
  return { project, cards };
}

describe('the train', () => {
  it('waits for green, asks the board, and merges exactly that commit', async () => {
    const project = await release.project();
    const card = project.card();
    const before = await project.base();
    const commit = await card.work({ a: '1' });
    await card.wantMerge();
    await card.report(await card.nextJob(), {});
    await card.shows({ checks: [{ state: 'running' }] });
    expect(await project.base()).toBe(before);

    await card.runCheck();
    await card.shows({ state: 'merged', mergedCommit: commit, checksState: 'passed' });
    expect(await project.base()).toBe(commit);
    expect(confirmations(card)).toEqual([{ card: card.key, commit }]);
    expect(await project.origin.resolve(card.branch)).toBeUndefined();
  });

  it('adds a clean update, which is checked and leaves the judged commit alone', async () => {
    const {
      project,
      cards: [card],
    } = await behindTheBase(1);
    const [base, judgedCommit] = [await project.base(), card.pull.head];
    await card.wantMerge();
    const update = await card.runCheck();
    await card.shows({ state: 'merged', head: update, judgedCommit });
    expect(await project.origin.run(['rev-parse', 'main', 'main^@'])).toBe(
      [update, base, judgedCommit].join('\n'),
    );
    expect(confirmations(card)).toEqual([{ card: card.key, commit: judgedCommit }]);
  });

  it('keeps the base green when two cards are green alone and red together', async () => {
    const project = await release.project({ check: '! test -e a -a -e b' });
    const [a, b, conflicting, c] = Array.from({ length: 4 }, project.card);
    const first = await a.green({ a: '1' });
    await b.green({ b: '1' });
    await conflicting.green({ a: '2' });
    await c.green({ c: '1' });
    await a.wantMerge();
    await a.shows({ state: 'merged' });
    for (const card of [b, conflicting, c]) await card.wantMerge();

    await b.runCheck();
    const last = await c.runCheck();
    await c.shows({ state: 'merged' });
    await b.shows({ state: 'open', checksState: 'failed' });
    await conflicting.shows({ state: 'open', conflicts: ['a'] });
    const line = await project.origin.run(['rev-list', '--first-parent', '-2', 'main']);
    expect(line).toBe(`${last}\n${first}`);
  });

  it('keeps a card at its head while its check runs, then goes by order', async () => {
    const { project, cards } = await behindTheBase(3);
    const [first, second, third] = cards;
    await third.wantMerge();
    const job = await third.nextJob();
    await second.wantMerge();
    await first.wantMerge();
    await third.report(job, {});
    await third.shows({ checks: [{ state: 'running' }] });
    for (const card of [third, first, second]) await card.runCheck();
    await second.shows({ state: 'merged' });
    const subjects = await project.origin.run(['log', '--first-parent', '-3', '--format=%s']);
    expect(subjects.split('\n')).toEqual(
      [second, first, third].map(({ key }) => `Merge ${key}: Work`),
    );
  });

  it('compares those far back only near their turn, but sees at once that one has merged', async () => {
    const project = await release.project();
    const cards = Array.from({ length: 6 }, project.card);
    const [first, , , conflicting, byHand, last] = cards;
    for (const card of cards) await card.work({ [card.key]: '1' });
    for (const card of cards) await card.wantMerge();
    const lined = 'SELECT FROM release.changes WHERE project = $1 AND merge_commit IS NOT NULL';
    await until(async () => (await release.testbed.query(lined, [project.key])).length === 6);

    await project.git.run(['checkout', '--detach', byHand.pull.head]);
    await commitFiles(project.git, { [conflicting.key]: '2' });
    await project.git.run(['push', 'origin', 'HEAD:main']);
    await byHand.shows({ state: 'merged' });
    await until(() => first.pull.head !== first.pull.judgedCommit);
    expect(conflicting.pull.conflicts).toEqual([]);

    for (const card of [...cards.slice(0, 3), last]) {
      await until(() => card.pull.head !== card.pull.judgedCommit, 15_000);
      await until(() => card.jobs()[0]?.check.commit === card.pull.head);
      await card.report(await card.nextJob(), { outcome: { result: Result.SUCCEEDED } });
      await card.shows({ state: 'merged' });
    }
    await conflicting.shows({ state: 'open', conflicts: [conflicting.key] });
  });

  it('drops a card to which somebody pushes, even a merge that looks like its own', async () => {
    const {
      project,
      cards: [card, next],
    } = await behindTheBase(2);
    await card.wantMerge();
    const { commit: update } = (await card.nextJob()).check;
    await next.wantMerge();
    const { git } = project;
    await git.run(['fetch']);
    const tree = `${await commitFiles(git, { slipped: 'in' })}^{tree}`;
    const head = await git.run([
      'commit-tree',
      tree,
      '-p',
      'origin/main',
      '-p',
      update,
      '-m',
      'Merge',
    ]);
    await git.run(['push', 'origin', `${head}:refs/heads/${card.branch}`]);
    await card.shows({ head, judgedCommit: head });
    await next.runCheck();
    await next.shows({ state: 'merged' });
    expect(confirmations(card)).toEqual([]);
  });

  it('goes on past checks that cannot start', async () => {
    const {
      cards: [untagged, broken, next],
    } = await behindTheBase(3);
    await untagged.wantMerge();
    const wait = { reason: 'tag', message: 'No runner has the tag gpu; start one.' };
    release.peers.waits.set((await untagged.nextJob()).id, wait);
    await untagged.shows({ problem: wait.message });
    await broken.wantMerge();
    const job = await broken.nextJob();
    await next.wantMerge();
    await broken.report(job, { outcome: { result: Result.FAILED } });
    await next.runCheck();
    await next.shows({ state: 'merged' });
  });

  it('merges nothing that the board does not confirm', async () => {
    const project = await release.project();
    const card = project.card();
    const before = await project.base();
    await card.green({ a: '1' });
    const answer = (code, sentence) =>
      release.peers.onConfirm.set(card.key, () =>
        Promise.reject(new Refusal(code, 'NO', sentence)),
      );
    answer('UNAVAILABLE', 'The board is away.');
    await card.wantMerge();
    await card.shows(problem(/The board is away/));
    answer('FAILED_PRECONDITION', 'Not wanted.');
    await card.shows({ problem: undefined });
    expect(await project.base()).toBe(before);
    release.peers.onConfirm.delete(card.key);
    await card.shows({ state: 'merged' });
  });

  it('does not overwrite a base that moves at the last moment', async () => {
    const project = await release.project();
    const card = project.card();
    await card.green({ a: '1' });
    release.peers.onConfirm.set(card.key, async () => {
      release.peers.onConfirm.delete(card.key);
      await project.push('main', { late: '1' });
    });
    await card.wantMerge();
    const mergedCommit = await card.runCheck();
    await card.shows({ state: 'merged', mergedCommit });
    expect(await project.origin.run(['ls-tree', '--name-only', 'main'])).toBe('README.md\na\nlate');
  });

  it("gives a hook's reason for refusing, and tries again", async () => {
    const project = await release.project();
    const card = project.card();
    await card.green({ a: '1' });
    const hook = join(project.origin.folder, 'hooks', 'pre-receive');
    await writeFile(hook, '#!/bin/sh\necho Frozen until Monday\nexit 1\n', { mode: 0o755 });
    await card.wantMerge();
    await card.shows(problem(/refused the push to main \(.*Frozen until Monday\); /));
    await rm(hook);
    await card.shows({ state: 'merged', problem: undefined });
  });

  it('recovers when it loses its lock and connections between each push and its record', async () => {
    const {
      project,
      cards: [card],
    } = await behindTheBase(1);
    const judgedCommit = card.pull.head;
    // The hook holds each push after the branch has moved, until the test has removed the flag.
    const flag = join(project.origin.folder, 'pushed');
    const script = `#!/bin/sh\ncat >> pushes\ntouch pushed\nwhile test -e pushed; do sleep 0.02; done\n`;
    const hook = join(project.origin.folder, 'hooks', 'post-receive');
    await writeFile(hook, script, { mode: 0o755 });
    async function cutOff() {
      await until(() => readFile(flag));
      await release.testbed.query(
        `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
          WHERE datname = current_database() AND pid <> pg_backend_pid()`,
      );
      await rm(flag);
    }
    await card.wantMerge();
    await cutOff();
    const update = await card.runCheck();
    await until(() => readFile(flag));
    await rm(hook);
    await cutOff();
    await card.shows({ state: 'merged', mergedCommit: update, judgedCommit });
    const pushes = await readFile(join(project.origin.folder, 'pushes'), 'utf8');
    expect(pushes.match(/refs\S+/g)).toEqual([`refs/heads/${card.branch}`, 'refs/heads/main']);
  });

  it('merges each card once with a second replica that has its own mirror', async () => {
    const replica = await release.testbed.start(start, {
      YARDMASTER_RELEASE_LISTEN: await freeAddress(),
      YARDMASTER_HOME: await release.scratch(),
    });
    const project = await release.project({ check: '' });
    const cards = Array.from({ length: 5 }, project.card);
    for (const card of cards) await card.work({ [card.key]: '1' });
    await Promise.all(cards.map((card) => card.wantMerge()));
    for (const card of cards) await card.shows({ state: 'merged' });
    await replica.stop();
    expect(await project.origin.run(['rev-list', '--first-parent', '--count', 'main'])).toBe('6');
    expect(cards.flatMap(confirmations)).toHaveLength(5);
  });
});

describe("a person's checkout", () => {
  async function greenCard(files) {
    const project = await release.project({
      checkout: true,
      files: { notes: 'old', '.gitignore': '.env' },
    });
    const card = project.card();
    await card.green(files);
    const path = (name) => join(project.origin.folder, name);
    return {
      card,
      checkout: project.origin,
      git: project.git,
      path,
      read: (name) => readFile(path(name), 'utf8'),
    };
  }

  it('is left alone while it has changes, and is updated once it is clean', async () => {
    const { card, checkout, path, read } = await greenCard({ a: 'new' });
    await writeFile(path('notes'), 'mine');
    await writeFile(path('scribbles'), 'mine');
    await card.wantMerge();
    await card.shows(problem(/has uncommitted changes on main; commit or stash/));
    expect(await checkout.run(['status', '--porcelain'])).toBe(' M notes\n?? scribbles');

    await checkout.run(['stash']);
    await card.shows({ state: 'merged', problem: undefined });
    expect(await read('a')).toBe('new');
    expect(await checkout.run(['status', '--porcelain'])).toBe('?? scribbles');
  });

  it.each(['untracked', '.env'])('keeps its own file %s that is in the way', async (name) => {
    const { card, path, read } = await greenCard({ '.gitignore': '', [name]: 'theirs' });
    await writeFile(path(name), 'mine');
    await card.wantMerge();
    await card.shows(problem(`The untracked file ${name} in .*; move it away`));
    expect(await read(name)).toBe('mine');
    await rm(path(name));
    await card.shows({ state: 'merged' });
    expect(await read(name)).toBe('theirs');
  });

  it('gets the content of files in Git LFS, and is left alone while that is missing', async () => {
    const project = await release.project({ checkout: true, check: '' });
    const { origin: checkout, git } = project;
    for (const { folder: cwd } of [checkout, git])
      await execa('git', ['lfs', 'install', '--local'], { cwd });
    const attributes = '*.bin filter=lfs diff=lfs merge=lfs -text\n';
    await commitFiles(checkout, { '.gitattributes': attributes, 'old.bin': 'old' });
    const card = project.card();
    const commit = await project.push(card.branch, { 'old.bin': 'changed', 'new.bin': 'new' });
    await card.tell({ commit, ready: true, mergeCommit: commit });
    await card.shows(problem(/cannot get the content of new.bin from Git LFS; /));
    expect(await checkout.run(['status', '--porcelain'])).toBe('');
    await git.run(['lfs', 'push', '--all', 'origin', commit]);
    await card.shows({ state: 'merged' });

    expect(await checkout.run(['show', 'main:new.bin'])).toMatch(/^version https:/);
    const read = (name) => readFile(join(checkout.folder, name), 'utf8');
    expect([await read('old.bin'), await read('new.bin')]).toEqual(['changed', 'new']);
    expect(await checkout.run(['status', '--porcelain'])).toBe('');
  });

  it('keeps its submodule as it is, though the card moves that to a commit which it lacks', async () => {
    const project = await release.project({ checkout: true, check: '' });
    const { origin: checkout, git } = project;
    const library = await createRepository(await release.scratch());
    await checkout.run([
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      library.folder,
      'lib',
    ]);
    await checkout.run(['commit', '--message=Add a library']);
    await checkout.run(['config', 'submodule.recurse', 'true']);
    await writeFile(join(checkout.folder, 'lib/README.md'), 'mine');
    const later = await commitFiles(library, { later: '1' });

    const card = project.card();
    await git.run(['pull']);
    await git.run(['update-index', '--cacheinfo', `160000,${later},lib`]);
    await git.run(['commit', '--message=Update the library']);
    await git.run(['push', 'origin', `HEAD:refs/heads/${card.branch}`]);
    const commit = await git.resolve('HEAD');
    await card.tell({ commit, ready: true, mergeCommit: commit });
    await card.shows({ state: 'merged' });
    expect(await checkout.run(['rev-parse', ':lib'])).toBe(later);
    expect(await readFile(join(checkout.folder, 'lib/README.md'), 'utf8')).toBe('mine');
  });

  it('is left alone in the middle of a rebase', async () => {
    const { card, checkout } = await greenCard({ a: 'new' });
    await checkout.run(['rebase', '--root', '--exec', 'false']).catch(() => undefined);
    await card.wantMerge();
    await card.shows(problem(/in the middle of a rebase on main; finish or abort/));
    expect(await checkout.run(['status', '--porcelain'])).toBe('');
    await checkout.run(['rebase', '--abort']);
    await card.shows({ state: 'merged' });
  });

  it("keeps its changes and the card's branch while that is checked out", async () => {
    const { card, checkout, path, read } = await greenCard({ a: 'new' });
    const linked = new Git(await release.scratch());
    await checkout.run(['checkout', card.branch]);
    await checkout.run(['worktree', 'add', linked.folder, 'main']);
    await writeFile(path('notes'), 'mine');
    await card.wantMerge();
    const { head } = await card.shows({ state: 'merged' });
    expect(await checkout.resolve(card.branch)).toBe(head);
    expect(await read('notes')).toBe('mine');
    expect(await readFile(join(linked.folder, 'a'), 'utf8')).toBe('new');
  });
});
