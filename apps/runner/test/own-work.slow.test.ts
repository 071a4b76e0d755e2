import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { commitFiles, until } from '#testing';
import { callTool, commit, Rig, succeeds, WAIT } from './rig.js';

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  await commitFiles(rig.repository, { lock: 'one\n', obsolete: '', 'tool.sh': '' });
  await rig.startRunner();
});
afterAll(() => rig.close());

const ADD_ALL = 'git add -A && git commit -qm Work';
const finish = (more = {}) => callTool('finish', { summary: 'Done', ...more });
const many = (folder, count) =>
  `mkdir -p ${folder}; for n in $(seq ${count}); do echo $n >${folder}/$n; done`;

test.each([
  ['leaves them', ''],
  ['commits everything', ADD_ALL],
])('files that git only wants to renormalise stay as they are if the agent %s', async (_, end) => {
  const key = `N${end.length}`;
  const crlf = 'one\r\ntwo\r\n';
  const files = {
    'crlf.txt': crlf,
    'mixed.bat': 'one\r\ntwo\n',
    'edited.txt': crlf,
    'converted.txt': crlf,
  };
  const repository = await rig.addProject(key, undefined, files);
  await writeFile(join(repository.folder, '.gitattributes'), '*.txt text\n*.bat text eol=crlf\n');
  await repository.run(['add', '.gitattributes']);
  await repository.run(['commit', '--message=Attributes']);
  const card = rig.card(key);
  const edit = String.raw`touch *; echo three >>edited.txt; printf 'one\ntwo\n' >converted.txt`;
  await succeeds(card.round(`${edit}; ${end}`));
  expect(await card.touched()).toEqual(['converted.txt', 'edited.txt']);
});

describe('conflict markers', () => {
  const CONFLICT = `git switch -qc side; ${commit('lock', 'ours')}; git switch -q -; ${commit('lock', 'theirs')}; git merge side`;

  test.each([
    ['staged', `${CONFLICT}; git add -A`],
    ['committed', `${CONFLICT}; ${ADD_ALL}`],
    [
      'left by a stash',
      `echo mine >lock; git stash; ${commit('lock', 'theirs')}; git stash pop; true`,
    ],
    ['half removed, with CRLF', String.raw`printf 'a\r\n>>>>>>> side\r\n' >lock`],
  ])('fail this round and the next if they are %s, and are not pushed', async (_, command) => {
    const card = rig.card();
    for (const each of [command, 'true']) {
      const outcome = await card.round(each).ended();
      expect(outcome).toMatchObject({ result: Result.FAILED, needsPerson: false });
      expect(outcome.summary).toMatch(/^There are conflict markers in lock;/);
    }
    expect(await card.repository.run(['log', '--all', '-G^>>>>>>>'])).toBe('');
  });

  test('pass where the base has them, or the attributes say that they are meant', async () => {
    const fixture = '<<<<<<< ours\n=======\n>>>>>>> theirs\n';
    await rig.addProject('C', undefined, { fixture, moved: `${fixture}2` });
    const meant = `echo 'new conflict-marker-size=32' >.gitattributes; cp fixture new`;
    const card = rig.card('C');
    await succeeds(
      card.round(
        `echo more >>fixture; mv moved away; ${meant}; printf 'License\\n=======\\n' >a.rst`,
      ),
    );
  });
});

describe('a push that the repository refuses', () => {
  const HOOK = `#!/bin/sh
while read -r _ new _; do
  git rev-list --objects "$new" --not --all | grep -q dump.db && echo 'dump.db is too large' && exit 1
done
exit 0`;
  const DUMP = `echo w >work; echo x >dump.db; ${ADD_ALL}`;
  beforeAll(async () => {
    const { folder } = await rig.addProject('H');
    await writeFile(join(folder, '.git/hooks/pre-receive'), HOOK, { mode: 0o755 });
  });

  test('is quoted, without a word on access, and lands in the next round without the file', async () => {
    const card = rig.card('H');
    const { summary } = await card.round(DUMP).ended();
    expect(summary).toContain('dump.db is too large');
    expect(summary).not.toMatch(/access|let the runner|credential/);
    await succeeds(card.round('rm dump.db'));
    expect(await card.touched()).toEqual(['work']);
  });

  test.each([
    ['amends', 'git rm -q dump.db; git commit -q --amend -m Work'],
    ['adds a commit', 'git rm -q dump.db; git commit -qm Mend'],
  ])('is told to the agent, whose work lands once it %s', async (_, mend) => {
    const card = rig.card('H');
    const round = card.round(`${commit('a')}; ${WAIT}; ${DUMP}; ${finish()}; ${mend}`);
    await until(() => round.progress?.commit);
    await card.release();
    await succeeds(round);
    expect(round.output).toContain('dump.db is too large');
    expect(await card.touched()).toEqual(['a', 'work']);
  });
});

describe('when the base is rewritten', () => {
  async function withLeak(key) {
    const repository = await rig.addProject(key);
    const leak = await commitFiles(repository, { 'leak.env': 'key\n' });
    const remove = async () => {
      await repository.run(['reset', '--hard', 'HEAD~']);
      await commitFiles(repository, { later: '' });
    };
    const isBack = async () => (await repository.run(['for-each-ref', '--contains', leak])) !== '';
    return { card: rig.card(key), leak, remove, isBack };
  }

  test('during a round, only its own change is pushed', async () => {
    const { card, remove, isBack } = await withLeak('WA');
    const round = card.round(`echo started; ${WAIT}; ${commit('a')}; echo b >b`);
    await round.printed('started');
    await remove();
    await card.release();
    await succeeds(round);
    expect(await card.files()).toEqual(['a', 'b', 'later']);
    expect(await isBack()).toBe(false);
    expect(round.progress.forkPoint).toBe(await card.repository.resolve('trunk'));
  });

  test('work that conflicts is not pushed until the agent has rebased it', async () => {
    const { card, leak, remove, isBack } = await withLeak('WB');
    await card.round('echo more >>leak.env; echo a >a; exit 3').ended();
    await card.repository.run(['config', 'receive.hideRefs', 'refs/heads/card']);
    await card.round(ADD_ALL).ended();
    await card.repository.run(['config', '--unset', 'receive.hideRefs']);
    await remove();
    const { summary } = await card.round('true').ended();
    expect(summary).toContain(`git rebase --onto origin/trunk ${leak}`);
    await succeeds(
      card.round(
        `git rebase --onto origin/trunk ${leak}; git rm -qf leak.env; git rebase --continue`,
      ),
    );
    expect(await card.touched()).toEqual(['a']);
    expect(await isBack()).toBe(false);
  });

  test.each([
    ['WC', 'this runner', 'true'],
    ['WD', '0.1.0', many('.venv', 101)],
  ])('saved work does not bring it back either (%s: a worktree of %s)', async (key, by, more) => {
    const { card, remove, isBack } = await withLeak(key);
    await card.round(`echo d >draft; ${more}; exit 3`).ended();
    if (by === '0.1.0') {
      await writeFile(`${card.worktree}.json`, JSON.stringify({ branch: card.branch }));
      for (const path of ['state', 'mirror.git/logs']) {
        await rm(join(card.worktree, '../..', path), { recursive: true });
      }
    }
    await remove();
    const { savedRef } = await succeeds(card.cleanUp());
    expect(await card.touched(savedRef)).toEqual(['draft']);
    expect(await isBack()).toBe(false);
  });
});
