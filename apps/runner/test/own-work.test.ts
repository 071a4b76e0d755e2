import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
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

describe('what set-up leaves', () => {
  const setupCommand = `${many('.store/v3', 600)}; ${many('gen', 2)}; echo two >lock; rm -f obsolete; chmod +x tool.sh; git init -q dep; echo x >dep/x`;

  test.each([
    ['commits nothing', 'echo w >work'],
    ['commits everything', `echo w >work; rm -rf dep; ${ADD_ALL}`],
    [
      'commits even what is ignored',
      'echo w >work; rm -rf dep/.git; git add -Af; git commit -qm Work',
    ],
    ['runs set-up again, and adds to its store', `${setupCommand}; echo >.store/new; echo w >work`],
  ])('is in no commit if the agent %s', async (_, command) => {
    const card = rig.card();
    const round = card.round(command, { setupCommand });
    await succeeds(round);
    expect(await card.touched()).toEqual(['work']);
    expect(round.all('notice')).toContainEqual(
      expect.stringMatching(/^Set-up has left .*\.store\//),
    );
    expect((await succeeds(card.cleanUp())).savedRef).toBeUndefined();
  });

  test('lands where the agent has changed it, or names it', async () => {
    const card = rig.card();
    const write = 'for f in gen/1 gen/3 .store/kept .store/cached; do echo mine >$f; done';
    const keep = finish({ keep: ['./lock', '.store/kept'] });
    const command = `${write}; git commit -qm Lock lock; ${finish()}; ${keep}`;
    const round = card.round(command, { setupCommand });
    await succeeds(round);
    expect(round.output).toMatch(/set-up or git itself changed, and not you: lock\./);
    expect(round.output).toContain('left out with it: .store/cached and .store/kept.');
    expect(await card.touched()).toEqual(['.store/kept', 'gen/1', 'gen/3', 'lock']);
  });

  test('stays out when the agent stops ignoring it, also in a later round', async () => {
    const card = rig.card();
    const options = { setupCommand: 'test -d ignored || { mkdir ignored; touch ignored/built; }' };
    await succeeds(card.round('touch ignored/mine; git add -Af; git commit -qm Work', options));
    await succeeds(card.round('touch ignored/later; rm .gitignore', options));
    expect(await card.touched()).toEqual(['.gitignore', 'ignored/later', 'ignored/mine']);
  });

  test("is told from an earlier agent's files, also after a set-up that failed halfway", async () => {
    const card = rig.card();
    await card.round('true', { setupCommand: 'echo 1 >first; exit 1' }).ended();
    await card.round('echo d >draft; exit 3', { setupCommand: 'echo 2 >second' }).ended();
    await succeeds(card.round(ADD_ALL, { setupCommand: 'echo 3 >third' }));
    expect(await card.touched()).toEqual(['draft']);
  });

  test('stays out of a commit that set-up makes itself', async () => {
    const card = rig.card();
    await succeeds(card.round('echo w >work', { setupCommand: `echo s >s; ${ADD_ALL}` }));
    expect(await card.touched()).toEqual(['work']);
  });

  test('does not undo the base, when the agent merges that and commits everything', async () => {
    const repository = await rig.addProject('M', undefined, { lock: 'one\n' });
    const card = rig.card('M');
    const options = { setupCommand: 'echo two >lock' };
    await succeeds(card.round(commit('a'), options));
    await commitFiles(repository, { lock: 'newer\n' });
    const merge = 'git checkout -q lock; git merge -q --no-commit origin/trunk; echo two >lock';
    await succeeds(card.round(`${merge}; ${ADD_ALL}`, options));
    expect(await card.file('lock')).toBe('newer');
  });

  test('that undoes uncommitted work has that saved, and cannot drop commits', async () => {
    const card = rig.card();
    await card.round(`${commit('a')}; echo d >draft; echo mine >conf; exit 3`).ended();
    const setupCommand = 'git clean -fdq; git checkout -q trunk; echo default >conf';
    const round = card.round('rm conf; touch b', { setupCommand });
    await succeeds(round);
    expect(round.all('notice').join()).toContain('uncommitted changes to conf and draft;');
    expect(await card.file('conf', (await card.savedRefs())[0])).toBe('mine');
    expect(await card.file('a')).toBe('a');
  });
});

test("a local repository's own exclude rules count, however they were saved", async () => {
  const repository = await rig.addProject('X');
  await mkdir(join(repository.folder, '.git/info'), { recursive: true });
  await appendFile(join(repository.folder, '.git/info/exclude'), '\r\n*.local\r\n');
  await writeFile(join(rig.scratch.path, 'ignore'), '\uFEFF.idea/\r\n');
  await repository.run(['config', 'core.excludesFile', join(rig.scratch.path, 'ignore')]);
  const card = rig.card('X');
  await succeeds(card.round(`mkdir .idea; touch .idea/a a.local work; ${ADD_ALL}; touch b.local`));
  expect(await card.touched()).toEqual(['work']);
});

describe("the agent's uncommitted changes", () => {
  test('are named to it once, then committed, and the card is told', async () => {
    const card = rig.card();
    const round = card.round(`echo a >a; echo junk >junk; ${finish()}; rm junk; ${finish()}`);
    const { summary, notes } = await succeeds(round);
    expect(round.output.match(/uncommitted changes to a and junk/g)).toHaveLength(1);
    expect(summary).toBe('Done');
    expect(notes).toEqual(['Committed what the agent had left uncommitted: a.']);
    expect(round.all('notice')).toContain(notes[0]);
    expect(await card.touched()).toEqual(['a']);
  });

  test('do not cost a command its summary if it calls finish only once', async () => {
    expect((await succeeds(rig.card().round(`touch a; ${finish()}`))).summary).toBe('Done');
  });

  test('may have any name and kind', async () => {
    const card = rig.card();
    const names = String.raw`echo 1 >"$(printf 'caf\351')"; echo 2 >'a
b'; echo 3 >'*'; echo 4 >-rf; ln -s /etc/passwd link; mkfifo pipe; rm lock; mkdir lock; echo 5 >lock/in; chmod +x tool.sh`;
    await succeeds(card.round(`${names}; mkdir shut; echo 6 >shut/in; chmod 000 shut`));
    const expected = [
      '"a\\nb"',
      '*',
      '-rf',
      'caf\uFFFD',
      'link',
      'lock',
      'lock/in',
      'shut/in',
      'tool.sh',
    ];
    expect(await card.touched()).toEqual(expected);
    expect(await card.file('link')).toBe('/etc/passwd');
  });

  test.each([
    ['a file over 10 MiB', 'head -c 10485761 /dev/zero >bulk', /10 MiB .*\(bulk\)/],
    ['more than 500 files', many('bulk', 501), /^501 new files.*bulk\/1, .* and 491 more/],
  ])('wait for a person if they hold %s, which stays on the runner', async (_, make, named) => {
    const card = rig.card();
    const outcome = await card.round(`${commit('a')}; ${make}`).ended();
    expect(outcome).toMatchObject({ result: Result.FAILED, needsPerson: true });
    expect(outcome.summary).toMatch(named);
    expect(await card.touched()).toEqual(['a']);

    expect((await card.cleanUp().ended()).summary).toMatch(/^Stray bulk is never pushed \(bulk/);
    expect(await card.savedRefs()).toEqual([]);
    expect((await card.round('true', { setupCommand: 'true' }).ended()).needsPerson).toBe(true);
    await succeeds(card.round(`test -e bulk && ${ADD_ALL}`));
    expect(await card.files()).toContain('bulk');
  });

  test('are no bulk if they only move many files', async () => {
    const card = rig.card();
    await succeeds(card.round(`${many('old', 501)}; ${ADD_ALL}; mv old new`));
    expect(await card.files()).toContain('new');
  });
});

describe('a secret', () => {
  const VALUE = 'made-up-value-123456';
  beforeAll(() => (rig.gateway.secrets = { APP_TOKEN: VALUE, TEST_PASSWORD: 'start-of-readme' }));
  afterAll(() => (rig.gateway.secrets = {}));

  async function isInRepository() {
    const all = await rig.repository.run(['cat-file', '--batch-all-objects', '--batch']);
    return all.includes(VALUE);
  }

  test.each([
    ['committed', `echo $APP_TOKEN >env; ${ADD_ALL}`],
    ['uncommitted', 'echo $APP_TOKEN >env'],
    ['in a binary file', String.raw`printf '\0%s\0' $APP_TOKEN >env`],
    ["in a file's name", 'touch $APP_TOKEN'],
  ])('that is %s reaches neither the branch nor a saved ref', async (_, command) => {
    const card = rig.card();
    const round = card.round(`echo w >work; ${command}`);
    const outcome = await round.ended();
    expect(outcome).toMatchObject({ result: Result.FAILED, needsPerson: true });
    expect(outcome.summary).toMatch(/^The value of APP_TOKEN is in /);
    const cleanUp = await card.cleanUp().ended();
    expect(cleanUp.result).toBe(Result.FAILED);
    expect(existsSync(join(card.worktree, 'work'))).toBe(true);
    expect(await isInRepository()).toBe(false);
    expect(JSON.stringify([outcome, cleanUp, round.events])).not.toContain(VALUE);
  });

  test('is kept from other jobs, and the rest of the work is saved', async () => {
    const card = rig.card();
    await card.round(`echo w >work; echo $APP_TOKEN >env; ${ADD_ALL}`).ended();
    expect(await card.touched((await card.cleanUp().ended()).savedRef)).toEqual(['work']);
    const search = `! git cat-file --batch-all-objects --batch | grep -a ${VALUE}`;
    await succeeds(rig.card().round(search, { kind: 'read' }));
  });

  test('is named to the agent, and the work lands once it is out of the files', async () => {
    const card = rig.card();
    const leak = 'echo w >work; echo $APP_TOKEN >env; git add -A; git commit -qm "Use $APP_TOKEN"';
    const round = card.round(
      `${leak}; ${finish()}; git rm -q env; git commit -qm Mend; ${finish()}`,
    );
    await succeeds(round);
    expect(round.output).toContain('The value of APP_TOKEN is in env');
    expect(await card.touched()).toEqual(['work']);
    expect(await isInRepository()).toBe(false);
  });

  test('that the base shows already bars no change', async () => {
    await rig.addProject('S', undefined, { 'compose.yaml': 'password: start-of-readme\n' });
    await succeeds(rig.card('S').round('echo more >>compose.yaml'));
  });
});

describe("the team's conventions", () => {
  test("every commit has the project's identity, the trailer and a signature", async () => {
    const key = join(rig.scratch.path, 'signing-key');
    await execa('ssh-keygen', ['-q', '-t', 'ecdsa', '-N', '', '-f', key]);
    const signers = `${key}.allowed`;
    await writeFile(signers, `team@example.test ${await readFile(`${key}.pub`, 'utf8')}`);
    rig.gateway.sign = async (input) =>
      (await execa('ssh-keygen', ['-Y', 'sign', '-n', 'git', '-f', key], { input })).stdout;
    const repository = await rig.addProject('I');
    const commitAuthor = { name: 'The "team"', email: 'team@example.test' };
    Object.assign(rig.gateway.repositories.get('I'), { commitAuthor, signsCommits: true });

    const card = rig.card('I');
    const madeUp = 'git -c user.name=A -c user.email=a@example.test commit -qm B';
    const round = card.round(`${commit('a')}; ${WAIT}; touch b; git add b; ${madeUp}; touch c`);
    const first = await until(() => round.progress?.commit);
    await card.pushByHand({ theirs: '' });
    await card.release();
    await succeeds(round);

    const format = '--format=%an %ae %ce %G? %(trailers:separator=)';
    const args = ['-c', `gpg.ssh.allowedSignersFile=${signers}`, 'log', format, '--first-parent'];
    expect((await repository.run([...args, `${first}~..${card.branch}`])).split('\n')).toEqual(
      Array(4).fill('The "team" team@example.test team@example.test G Requested-by: Tester'),
    );
  });

  test('a card with a base of its own starts there, and a picked commit keeps its author', async () => {
    const repository = await rig.addProject('B');
    await repository.run(['branch', 'release/1']);
    await commitFiles(repository, { feature: '' });
    await commitFiles(repository, { fix: '' });
    await repository.run([
      'commit',
      '--amend',
      '--no-edit',
      '--author=Author <author@example.test>',
    ]);
    const card = rig.card('B');
    const job = { baseBranch: 'release/1' };
    await succeeds(
      card.round('git cherry-pick -x origin/trunk', { job, branch: (card.branch = 'fix/b-1') }),
    );
    expect(await card.files()).toEqual(['fix']);
    expect(await repository.run(['log', '-1', '--format=%ae', card.branch])).toBe(
      'author@example.test',
    );
  });
});
