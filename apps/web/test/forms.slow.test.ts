import { eventually } from '#testing';
import { button, expectAccessible, openDialog, pick, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });
const cli = (...args) => app.installation.cli(...args);

async function secondTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

async function save(page, label = 'Save') {
  await button(page, label).dblclick();
  await see(page, /^Saved\.|are saved/);
  expect(await page.getByRole('alert').count()).toBe(0);
}

test('a command keeps its lines in every field', async () => {
  const page = await app.openProject('LINES', '--check', 'echo first\ntest -f nothing');
  await page.goto('/projects/LINES/settings');
  await page.getByLabel('Check command', { exact: true }).press('Control+End');
  await page.keyboard.type('\ntrue');
  await page.getByLabel('Set-up command').fill('one\ntwo');
  await save(page);
  expect(await cli('project', 'show', 'LINES')).toMatchObject({
    checkCommand: 'echo first\ntest -f nothing\ntrue',
    setupCommand: 'one\ntwo',
  });

  await page.goto('/projects/LINES/settings/delivery');
  await pick(page, 'It is deployed', 'By a command');
  const steps = ['Deploy', 'Smoke', 'Rollback'];
  for (const step of steps) await page.getByLabel(`${step} command`).fill(`cd ops\n${step}`);
  await save(page);
  await page.reload();
  for (const step of steps) {
    expect(await page.getByLabel(`${step} command`).inputValue()).toBe(`cd ops\n${step}`);
  }
}, 90_000);

test('an abandoned change is marked, stays in its tab, and can be discarded', async () => {
  const page = await app.openProject('LEFT');
  await page.goto('/projects/LEFT/settings');
  const autoMerge = (tab) => tab.getByRole('switch', { name: 'Auto-merge' });
  await autoMerge(page).click();
  await page.reload();
  await see(page, 'Not saved: Auto-merge');
  await expectAccessible(page);
  expect(await autoMerge(await secondTab(page)).isChecked()).toBe(false);
  await button(page, 'Discard').click();
  expect(await autoMerge(page).isChecked()).toBe(false);

  await page.goto('/projects/LEFT');
  await openDialog(button(page, 'New card'));
  await page.getByLabel('Title').fill('Mine');
  const other = await secondTab(page);
  await button(other, 'New card').click();
  await see(other, 'You began this card earlier');
  await button(other, 'Discard').click();
  expect(await other.getByLabel('Title').inputValue()).toBe('');
  expect(await page.getByLabel('Title').inputValue()).toBe('Mine');

  await page.goto('/projects/LEFT/settings/workflow/yaml');
  const file = await page.getByRole('textbox').inputValue();
  await page.getByRole('textbox').fill(`${file}# mine`);
  expect(await (await secondTab(page)).getByRole('textbox').inputValue()).toBe(file);
}, 90_000);

test('a number that can be read in two ways is not saved', async () => {
  const page = await app.openProject('SUM');
  await page.goto('/projects/SUM/settings/spending');
  for (const typed of ['1,000', '1.000', '1 000']) {
    await page.getByLabel('Dollars a card').clear();
    await page.getByLabel('Dollars a card').pressSequentially(typed);
    await see(page, `"${typed}" can be misread; for thousands write 1000`);
    expect(await button(page, 'Save').isDisabled()).toBe(true);
  }
  await page.getByLabel('Dollars a card').fill('2,50');
  await save(page);
  expect((await cli('project', 'show', 'SUM')).budgets.cardUsd).toBe(2.5);
}, 90_000);

test('a typed token is marked as unsaved, and is not kept in the browser', async () => {
  const page = await app.openProject('TOKEN');
  await page.goto('/projects/TOKEN/settings/repository');
  await page.getByLabel('Forge', { exact: true }).selectOption('gitea');
  await page.getByLabel('Token', { exact: true }).fill('made-up-token');
  await see(page, 'Not saved: Forge, Credential');
  const kept = await page.evaluate('JSON.stringify([localStorage, sessionStorage])');
  expect([kept.includes('gitea'), kept.includes('made-up-token')]).toEqual([true, false]);
}, 90_000);

test.each([
  ['spending', 'Save', 'Dollars a card', ['5', '7'], 'Tokens a card', '900'],
  ['delivery', 'Save', 'Deploy command', ['ship', 'sail'], 'Smoke command', 'ping'],
  ['repository', 'Try and save', 'Commit author', ['A <a@a.test>', 'B <b@b.test>'], '', ''],
  ['demos', 'Save', 'UI paths', ['web/**', 'ui/**'], '', ''],
])(
  'two who save %s collide over the same field, and over no other',
  async (tab, label, field, [theirs, mine], otherField, other) => {
    const key = tab.toUpperCase();
    const first = await app.openProject(key);
    await first.goto(`/projects/${key}/settings/${tab}`);
    if (tab === 'delivery') {
      await pick(first, 'It is deployed', 'By a command');
      await first.getByLabel(field).fill('true');
      await save(first);
    }
    const second = await secondTab(first);
    const at = (page, name = field) => page.getByLabel(name, { exact: true });

    await at(second).fill(mine);
    await at(first).fill(theirs);
    await save(first, label);
    // A page that has not heard of the other's save learns of it when it saves.
    await at(second).press('Control+Enter');
    await see(second, `${field}: ${theirs}`);
    await first.reload();
    expect(await at(first).inputValue()).toBe(theirs);

    if (otherField) await at(first, otherField).fill(other);
    await button(second, 'Replace theirs').click();
    await see(second, /^Saved\.|are saved/);
    await (otherField ? save(first) : first.reload());
    await eventually(async () => expect(await at(first).inputValue()).toBe(mine));
    if (otherField) expect(await at(first, otherField).inputValue()).toBe(other);
  },
  90_000,
);
