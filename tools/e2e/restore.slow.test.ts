import { join } from 'node:path';
import { commitFiles, createRepository, eventually, prepareInstallation } from '#testing';

// Where the base has the file `hang`, the agent pushes a part of its work and hangs.
const AGENT = `if [ -e hang ]; then
  echo half > half && git add half && git commit -qm 'Half of it' && sleep 600
fi
echo whole > $YARDMASTER_CARD`;

let before, after, git;
beforeAll(async () => {
  [before, after] = [await prepareInstallation(), await prepareInstallation()];
  git = await createRepository(join(before.folder, 'shop'));
  await before.up();
}, 120_000);
afterAll(async () => {
  await before.close();
  await after.close();
}, 120_000);

const shows = (installation, card, expected) =>
  eventually(
    async () => expect(await installation.cli('card', 'show', card)).toMatchObject(expected),
    90_000,
  );
const files = async () => (await git.run(['ls-tree', '--name-only', 'main'])).split('\n');

it('neither runs a merged card again after a restore, nor gives out the number of a stopped one', async () => {
  const options = ['--agent-command', AGENT, '--check', 'true', '--auto-merge'];
  await before.cli('project', 'create', 'R', '--repo', git.folder, ...options);
  await before.cli('forge', 'set', 'R', '--merge-method', 'squash');
  await before.cli('card', 'add', 'R', 'Merges later');
  const [backup, key] = ['backup', 'key'].map((name) => join(before.folder, name));
  await before.cli('backup', backup, '--key-file', key);

  await before.cli('card', 'run', 'R-1');
  await shows(before, 'R-1', { column: 'completed' });
  await commitFiles(git, { hang: '' });
  await before.cli('card', 'add', 'R', 'Same title', '--column', 'in_progress');
  await shows(before, 'R-2', { pullRequest: { state: 'draft' } });
  await before.cli('card', 'stop', 'R-2');
  await git.run(['rm', 'hang']);
  await git.run(['commit', '-m', 'Hang no more']);
  await before.stop();

  await after.cli('restore', backup, '--key-file', key);
  await after.up();
  const added = await after.cli('card', 'add', 'R', 'Same title', '--column', 'in_progress');
  expect(added.key).toBe('R-3');
  await shows(after, 'R-1', { column: 'completed', rounds: [] });
  await shows(after, 'R-3', { column: 'completed' });
  expect(await files()).toEqual(['R-1', 'R-3', 'README.md']);
}, 400_000);

it("goes on under another name where the card's branch is there already", async () => {
  const { key } = await after.cli('card', 'add', 'R', 'Same title');
  const taken = `card/${key.replace('-', '').toLowerCase()}-same-title`;
  await git.run(['branch', taken, 'card/r2-same-title']);
  await after.cli('card', 'run', key);
  await shows(after, key, { column: 'completed', branch: `${taken}-v2` });
  expect(await files()).not.toContain('half');
  expect(await git.resolve(taken)).toBe(await git.resolve('card/r2-same-title'));
}, 200_000);
