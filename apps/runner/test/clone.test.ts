import { execa } from 'execa';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { Git } from '#git';
import { commitFiles, createRepository, until } from '#testing';
import { commit, Rig, succeeds, WAIT } from './rig.js';

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  rig.env = { PATH: `${join(rig.userHome, 'bin')}:${process.env.PATH}` };
  await mkdir(join(rig.userHome, 'bin'));
  await rig.startRunner();
});
afterAll(() => rig.close());

const ADD_ALL = 'git add -A && git commit -qm Work';
const beside = (name) => join(rig.scratch.path, name);

async function check(card, command, ref = 'trunk') {
  return card.check({ commit: await card.repository.resolve(ref), command });
}

test('a round and a check have tags, the base, the branches, the hooks and the real URL', async () => {
  await rig.repository.run(['tag', '--annotate', '--message=Release', 'v1.2.0']);
  await rig.repository.run(['branch', 'other']);
  const command = `set -e; git describe; git diff --quiet trunk origin/other; git rev-parse -q origin/HEAD >/dev/null
    echo x >>.git/info/exclude; touch .git/hooks/pre-commit; git fetch -q --tags; git config remote.origin.url`;
  const card = rig.card();
  expect((await succeeds(card.round(command))).summary).toBe(`v1.2.0\n${rig.repository.folder}`);
  await succeeds(await check(card, command));

  const base = await commitFiles(rig.repository, { 'README.md': 'newer\n' });
  await rig.repository.run(['tag', 'v1.3.0']);
  const { summary } = await succeeds(card.round('git rev-parse trunk; git describe --tags trunk'));
  expect(summary).toBe(`${base}\nv1.3.0`);
});

test("a repository whose path is how the runner's own path begins is cloned", async () => {
  await rig.addProject('O', rig.userHome.slice(0, -1));
  expect((await succeeds(rig.card('O').round('cat README.md'))).summary).toBe('start');
});

test('a filter that set-up installs in HOME also runs on what the runner commits', async () => {
  const setupCommand = `echo 'tr a-z A-Z' >~/upper; echo 'loud filter=upper' >.git/info/attributes
    git config filter.upper.clean 'sh ~/upper'; git config filter.upper.required true`;
  const card = rig.card();
  await succeeds(card.round('echo text >loud', { setupCommand }));
  expect(await card.file('loud')).toBe('TEXT');
});

describe('no state of a worktree stops the next round, and the work lands', () => {
  test('a change that makes set-up fail, of which the agent is told', async () => {
    const card = rig.card();
    const options = { setupCommand: '! grep -s broken manifest' };
    await succeeds(card.round('echo broken >manifest', options));
    const { summary } = await succeeds(card.round('cat; echo mended >manifest', options));
    expect(summary).toMatch(/The set-up command exited with 1\.[^]*broken$/);
  });

  test('or else the worktree is put aside, and the card is told where', async () => {
    const card = rig.card();
    await card.round('echo b >b; rm README.md; mkfifo README.md; exit 3').ended();
    const { notes } = await succeeds(card.round(commit('a')));
    const [, kept] = /so it is kept in (.*) on the runner/.exec(notes.join('\n'));
    expect(await readFile(join(kept, 'b'), 'utf8')).toBe('b\n');
  });
});

describe('a nested repository', () => {
  const SCAFFOLD = `git init -q site; cd site; ${commit('page')}; echo out >.gitignore; touch out draft; git init -q inner; touch inner/deep; cd ..`;

  test.each([
    ['leaves it', 'true'],
    ['commits it as a gitlink', `rm -rf site/inner/.git; ${ADD_ALL}`],
  ])('lands as files if the agent %s, and its history is saved', async (_, end) => {
    const card = rig.card();
    await succeeds(card.round(`${SCAFFOLD}; ${end}`));
    expect(await card.touched()).toEqual([
      'site/.gitignore',
      'site/draft',
      'site/inner/deep',
      'site/page',
    ]);
    const { savedRef } = await succeeds(card.cleanUp());
    expect(await card.file('site.saved/commits.patch', savedRef)).toContain('Write page');

    // A round that resumes the saved work can read the patch, which does not land.
    card.branch += '-2';
    const startCommit = await card.repository.resolve(savedRef);
    await succeeds(card.round('test -s site.saved/commits.patch', { startCommit }));
    expect((await card.touched()).join()).not.toContain('site.saved');
  });

  test('that is a linked worktree does not land', async () => {
    const card = rig.card();
    await succeeds(card.round(`git worktree add -q .tasks/one; touch work; ${ADD_ALL}`));
    expect(await card.touched()).toEqual(['work']);
  });
});

describe('submodules', () => {
  let library;
  let project;
  const addSubmodule = async (git, url, path) => {
    await git.run(['-c', 'protocol.file.allow=always', 'submodule', 'add', url, path]);
    await git.run(['commit', '--message=Add a submodule']);
  };
  const pinOf = (card) => card.repository.run(['rev-parse', `${card.branch}:lib`]);

  beforeAll(async () => {
    await createRepository(beside('deep'), { files: { deepest: 'deep\n' } });
    library = await createRepository(beside('library'), { files: { code: 'one\n' } });
    await addSubmodule(library, '../deep', 'vendor/deep');
    project = await rig.addProject('S');
    await addSubmodule(project, '../library', 'lib');
  });

  test('are there in a check, inner ones too, and the usual commands work', async () => {
    const usual = 'git submodule -q sync --recursive; git submodule -q update --init --recursive';
    const command = `set -e; cat lib/code lib/vendor/deep/deepest; ${usual}; git status --short`;
    expect((await succeeds(await check(rig.card('S'), command))).outputTail).toBe('one\ndeep');
  });

  test('that set-up builds in hold nothing up, and an agent can move a pin', async () => {
    const newer = await commitFiles(library, { more: '' });
    const card = rig.card('S');
    await succeeds(
      card.round('git submodule update --remote lib', { setupCommand: 'touch lib/built' }),
    );
    expect(await pinOf(card)).toBe(newer);
    expect((await succeeds(card.cleanUp())).savedRef).toBeUndefined();
  });

  test('can be moved without a commit', async () => {
    const card = rig.card('S');
    await succeeds(card.round('git mv lib moved'));
    expect(await card.files()).toEqual(['.gitmodules', 'moved']);
  });

  test('keep the pin that a merge of the base has brought', async () => {
    const card = rig.card('S');
    await succeeds(card.round(commit('a'), { setupCommand: 'echo patched >>lib/code' }));
    const newer = await commitFiles(library, { code: 'merged\n' });
    await project.run(['update-index', '--cacheinfo', `160000,${newer},lib`]);
    await project.run(['commit', '--message=Move the pin']);
    await succeeds(card.round(`git merge -q origin/trunk; touch b; ${ADD_ALL}`));
    expect(await pinOf(card)).toBe(newer);
    await succeeds(card.round('grep merged lib/code'));
  });

  test.each([
    ['a commit', `(cd lib; ${commit('fix')}); ${ADD_ALL}`, 'lib.saved/commits.patch'],
    ['a commit that is not pinned', `(cd lib; ${commit('fix')})`, 'lib.saved/commits.patch'],
    ['an uncommitted file', 'echo fix >lib/vendor/deep/new', 'lib/vendor/deep.saved/files/new'],
  ])('with %s inside make the card wait, and the work is saved', async (_, command, saved) => {
    const card = rig.card('S');
    for (const each of [command, 'true']) {
      const outcome = await card.round(each, { setupCommand: 'true' }).ended();
      expect(outcome).toMatchObject({ result: Result.FAILED, needsPerson: true });
      expect(outcome.summary).toMatch(/submodule .*lib/);
      expect(await card.file(saved, outcome.savedRef)).toContain('fix');
    }
    expect(await card.head()).toBeUndefined();
    await succeeds(card.cleanUp());
    expect(await card.savedRefs()).toHaveLength(1);
  });

  test('that a card names get none of the runner’s access, and are not pushed', async () => {
    const others = await createRepository(beside('others'), { files: { private: '' } });
    const declare = `git config -f .gitmodules submodule.x.path x; git config -f .gitmodules submodule.x.url ../others`;
    const pin = `mkdir x; git update-index --add --cacheinfo 160000,${await others.resolve('main')},x`;
    const card = rig.card('S');
    const outcome = await card.round(`${declare}; ${pin}; ${ADD_ALL}`).ended();
    expect(outcome.summary).toMatch(/^The submodule x is pinned to .* cannot be fetched/);
    const next = card.round('test ! -e x/private; echo $?');
    expect((await next.ended()).notes[0]).toMatch(/^The submodule x could not be checked out/);
    expect(next.output).toBe('0\n');
  });

  test("come from a person's checkout if their URL cannot be reached", async () => {
    const repository = await rig.addProject('U');
    await addSubmodule(repository, '../deep', 'lib');
    await repository.run(['config', '--file=.gitmodules', 'submodule.lib.url', '../gone']);
    await repository.run(['commit', '--all', '--message=Move']);
    await succeeds(await check(rig.card('U'), 'test -f lib/deepest'));
  });
});

describe('Git LFS', () => {
  const BIG = Array.from({ length: 1000 }, (_, n) => `${n + 1}\n`).join('');
  const oid = (text) => createHash('sha256').update(text).digest('hex');
  const stored = (text) =>
    existsSync(
      join(
        beside('L'),
        '.git/lfs/objects',
        oid(text).slice(0, 2),
        oid(text).slice(2, 4),
        oid(text),
      ),
    );

  beforeAll(async () => {
    const repository = await rig.addProject('L');
    await execa('git', ['lfs', 'install', '--local', '--skip-repo'], { cwd: repository.folder });
    await commitFiles(repository, {
      '.gitattributes': '*.bin filter=lfs -text\n',
      'fixture.bin': BIG,
    });
  });

  test('content is there, and the usual commands work', async () => {
    const command = 'set -e; git lfs install; git lfs pull; grep -qx 1000 fixture.bin';
    await succeeds(await check(rig.card('L'), command));
  });

  test.each([
    ['committed', ADD_ALL, Result.SUCCEEDED],
    ['uncommitted', 'true', Result.SUCCEEDED],
    ['only saved', 'exit 3', Result.FAILED],
  ])('a new file that is %s becomes a pointer to uploaded content', async (name, end, result) => {
    const card = rig.card('L');
    expect((await card.round(`echo ${name} >new.bin; ${end}`).ended()).result).toBe(result);
    const { savedRef } = await succeeds(card.cleanUp());
    expect(await card.file('new.bin', savedRef)).toContain(`oid sha256:${oid(`${name}\n`)}`);
    expect(stored(`${name}\n`)).toBe(true);
  });

  test('a file can be picked from another branch, and is filled in the next round', async () => {
    const card = rig.card('L');
    await card.repository.run(['switch', '--create', 'other']);
    await commitFiles(card.repository, { 'picked.bin': 'picked\n' });
    await card.repository.run(['switch', 'trunk']);
    await succeeds(card.round('git cherry-pick -x origin/other'));
    expect((await succeeds(card.round('cat picked.bin'))).summary).toBe('picked');
  });

  test('a pointer is not pushed without its content, nor content with a secret', async () => {
    const lost = rig.card('L');
    const round = lost.round(
      `echo lost >new.bin; git add -A; rm -rf .git/lfs new.bin; git commit -qm Work; ${WAIT}; exit 3`,
    );
    await until(() => round.all('notice').join().includes('LFS content of new.bin is missing'));
    await lost.release();
    await round.ended();
    expect(await lost.head()).toBeUndefined();

    rig.gateway.secrets = { APP_TOKEN: 'made-up-value-123456' };
    const { summary } = await rig.card('L').round('echo $APP_TOKEN >new.bin').ended();
    rig.gateway.secrets = {};
    expect(summary).toMatch(/^The value of APP_TOKEN is in new.bin/);
    expect(stored('made-up-value-123456\n')).toBe(false);
  });

  test('a runner without git-lfs says so', async () => {
    const bare = new Rig();
    await bare.open();
    try {
      const bin = join(bare.userHome, 'bin');
      await mkdir(bin);
      const names = (await readdir('/usr/bin')).filter((name) => name !== 'git-lfs');
      await Promise.all(names.map((name) => symlink(join('/usr/bin', name), join(bin, name))));
      bare.env = { PATH: bin };
      bare.gateway.repositories.set('L', rig.gateway.repositories.get('L'));
      await bare.startRunner();
      expect(await bare.card('L').round('true').ended()).toMatchObject({
        needsPerson: true,
        summary: expect.stringContaining('the runner has no git-lfs'),
      });
    } finally {
      await bare.close();
    }
  });
});

describe('a trial', () => {
  const trial = (commands) =>
    rig
      .card()
      .check({ branch: '', trial: true, ...commands })
      .ended();

  test('names what set-up leaves, and not what the check does', async () => {
    const setupCommand = 'mkdir .store; touch .store/a .store/b ignored; echo more >>README.md';
    const { result, findings } = await trial({ setupCommand, command: 'touch report; false' });
    expect(result).toBe(Result.REJECTED);
    expect(findings).toMatchObject({
      commit: await new Git(rig.repository.folder).resolve('trunk'),
      setupFailed: false,
      leftovers: ['.store/', 'README.md'],
      leftoverCount: 3,
    });
  });

  test('tells a tool that the sandbox hides from one that the runner lacks', async () => {
    const real = join(rig.userHome, 'share/tool');
    await mkdir(join(rig.userHome, 'share'));
    await writeFile(real, '#!/bin/sh\n', { mode: 0o755 });
    await symlink(real, join(rig.userHome, 'bin/linked-tool'));
    const { findings } = await trial({ setupCommand: 'no-such-tool; linked-tool' });
    expect(findings.setupFailed).toBe(true);
    expect(findings.hiddenTools).toEqual([{ name: 'linked-tool', path: real }]);
  });
});
