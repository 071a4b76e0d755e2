import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';
import { commitFiles, until } from '#testing';
import { button, see, useWebApp } from './web-app.js';

const app = useWebApp();

async function runCard(project, title) {
  const { cli } = app.installation;
  const { key } = await cli('card', 'add', project, title);
  await cli('card', 'run', key);
  return summaryOf(key);
}
const summaryOf = (card) =>
  until(async () => (await app.installation.card(card)).rounds[0]?.summary);

test('secrets are set, reach the jobs that they name, and are removed', async () => {
  const { cli, raw } = app.installation;
  const agent = 'echo "$FOR_WORK ${#FOR_WORK} ${FOR_CHECKS:-unset}"';
  const page = await app.openProject('S', '--agent-command', agent);
  await page.goto('/projects/S/settings/secrets');
  await see(page, 'No secrets yet');
  await button(page, 'New secret').click();
  await page.getByLabel('Name').fill('PATH');
  await page.getByLabel('Value').fill('only-for-the-checks');
  await page.getByLabel('Checks').check();
  await button(page, 'Save').click();
  await see(page, "PATH is the runner's to set");
  await page.getByLabel('Name').fill('FOR_CHECKS');
  await button(page, 'Save').click();
  await page.getByRole('listitem', { name: 'FOR_CHECKS' }).waitFor();
  await raw(['secret', 'set', 'S', 'FOR_WORK', '--for', 'work'], { input: '0123456789\n' });

  await button(page, 'New secret').click();
  await page.getByLabel('Name').fill('FOR_WORK');
  await page.getByLabel('Value').fill('pasted-with-a-newline\n');
  await page.getByLabel('Demo videos').check();
  // The page may or may not have heard of the other secret by now.
  await page.getByLabel('Value').press('Control+Enter');
  await see(page, 'Once replaced, it cannot be brought back');
  await button(page, 'Replace that one').click();
  await button(page.getByRole('dialog'), 'Replace').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  expect(await runCard('S', 'Use a secret')).toBe('[masked] 21 unset');

  await button(page.getByRole('listitem', { name: 'FOR_CHECKS' }), 'Remove').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await page.getByRole('listitem', { name: 'FOR_CHECKS' }).waitFor({ state: 'detached' });
  expect(await cli('secret', 'list', 'S')).toMatchObject([
    { name: 'FOR_WORK', jobs: ['work', 'demo'] },
  ]);
});

test("an agent reaches none of a real installation's files, nor another card's", async () => {
  const { home, env } = app.installation;
  const credentials = join(env.HOME, '.git-credentials');
  await writeFile(credentials, 'https://someone:made-up@forge.example\n');
  const paths = [
    ...(await readdir(home))
      .map((name) => join(home, name))
      .filter((path) => !path.endsWith('/runner')),
    join(home, 'runner/identity.json'),
    join(home, 'runner/projects/R/worktrees/R-1/README.md'),
    credentials,
  ];
  const agent = `for p in README.md ${paths.join(' ')}; do if [ -e $p ]; then echo $p; fi; done`;
  await app.openProject('R', '--agent-command', agent);
  await runCard('R', 'The other card');
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  expect(await runCard('R', 'Look around')).toBe('README.md');
});

test('saved work is listed on the card, and resumed', async () => {
  const page = await app.openProject('W', '--agent-command', 'cat draft || echo nothing');
  await runCard('W', 'Lose some work');
  const repository = new Git(join(app.installation.folder, 'W'));
  await repository.run(['switch', '--detach']);
  const commit = await commitFiles(repository, { draft: 'half\ndone\n' }, 'Half of <b>it</b>');
  await repository.run(['update-ref', 'refs/yardmaster/saved/W-1/a', commit]);
  await repository.run(['switch', 'main']);

  await page.goto('/projects/W/cards/W-1');
  const saved = page.getByRole('region', { name: 'Saved work' });
  await see(saved, 'Half of <b>it</b>');
  await see(saved, '1 file, +2 −0');
  await button(saved, 'Resume').click();
  await button(page.getByRole('dialog'), 'Resume').click();
  const show = () => app.installation.card('W-1');
  expect(await until(async () => (await show()).rounds[1]?.summary)).toBe('half\ndone');
});
