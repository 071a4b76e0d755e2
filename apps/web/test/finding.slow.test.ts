import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import {
  button,
  expectAccessible,
  expectKeys,
  face,
  hasFocus,
  see,
  useWebApp,
} from './web.support.js';

const app = useWebApp({ args: ['--no-runner'] });

const HOSTILE = `<img src=x onerror=alert(1)> \u202eשלום ${'long'.repeat(60)}`;

const call = (page, method, request) => callAs(page, `board.v1.CardService/${method}`, request);
const soon = (read, expected) => eventually(async () => expect(await read()).toEqual(expected));
const palette = (page) => page.getByRole('dialog').getByRole('combobox');
const option = (page, name) => page.getByRole('option', { name });
const focused = (page) => page.locator('[data-card]:focus-within').getAttribute('data-card');

async function boardWith(project, cards) {
  const page = await app.openProject(project);
  for (const fields of cards) await call(page, 'CreateCard', { project, ...fields });
  await face(page, `${project}-${cards.length}`).waitFor();
  return page;
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test('filters are kept in the address, agree with the command line, and group by epic', async () => {
  const page = await boardWith('A', [
    { title: 'Billing', type: 'epic' },
    { title: 'Export invoices', parent: 'A-1', tags: ['gpu'] },
    { title: 'Page 404 is blank', type: 'bug', parent: 'A-1' },
    { title: 'Crash', type: 'bug' },
  ]);
  await button(page, 'Type').click();
  await option(page, 'Bug').click();
  await expectKeys(page, 'To Do', ['A-3', 'A-4']);
  await expectAccessible(page);
  await press(page, 'Escape');
  await hasFocus(button(page, 'Type: Bug'));
  await press(page, '/');
  await page.keyboard.type('404');
  await page.waitForURL(/q=.*404/);
  await see(page, '1 card found');
  await page.reload();
  await expectKeys(page, 'To Do', ['A-3']);
  expect(await page.getByRole('searchbox').inputValue()).toBe('404');
  const listed = await app.installation.cli('card', 'list', 'A', '--type=bug,task', '--epic=A-1');
  expect(listed).toMatchObject([{ key: 'A-3' }]);

  await page.goto('/projects/A?type=saga');
  await see(page, 'There is no card type "saga"');
  await button(page, 'Clear filters').click();
  await button(page, 'Group by epic').click();
  await page.getByRole('heading', { name: 'No epic' }).waitFor();
  const drawn = () => page.getByRole('article').evaluateAll((all) => all.map((a) => a.ariaLabel));
  // An epic with children hops on to the next column.
  await soon(drawn, ['A-2', 'A-3', 'A-1', 'A-4']);
  await button(page, 'Tag').click();
  await option(page, 'gpu').click();
  await soon(drawn, ['A-2']);
});

test('keys focus, reorder and move cards, and are silent in a field', async () => {
  const page = await boardWith('B', [{ title: 'One' }, { title: 'Two' }, { title: 'Three' }]);
  await press(page, 'j', 'Shift+J', 'Shift+ArrowDown');
  await expectKeys(page, 'To Do', ['B-2', 'B-3', 'B-1']);
  await press(page, 'Shift+K', 'Shift+H');
  await expectKeys(page, 'Inbox', ['B-1']);
  await soon(async () => (await call(page, 'GetCard', { card: 'B-1' })).column, 'inbox');
  await press(page, 'l', 'j');
  expect(await focused(page)).toBe('B-3');

  await press(page, 'p');
  await palette(page).fill('urg');
  await press(page, 'Enter');
  await see(page, 'B-3 was given urgent priority.');
  expect(await focused(page)).toBe('B-3');

  await press(page, 'm');
  await option(page, 'Inbox').click();
  await expectKeys(page, 'Inbox', ['B-1', 'B-3']);
  expect(await focused(page)).toBe('B-3');

  await press(page, '?');
  await see(page, 'Move left');
  await expectAccessible(page, '[role=dialog]');
  await press(page, 'Escape', '/');
  await page.keyboard.type('c?gaxE');
  await see(page, '0 cards found');
  expect(await page.getByRole('searchbox').inputValue()).toBe('c?gaxE');
  await press(page, 'Escape', 'g', 'a');
  await see(page, 'The archive is empty');
});

test('a selection is changed together, and a refused card says why and stays selected', async () => {
  const page = await boardWith('C', [
    { title: 'One' },
    { title: 'Two', dependencies: ['C-1'] },
    { title: 'Three' },
  ]);
  await press(page, 'j', 'Shift+X');
  await see(page, '3 cards selected');
  await button(page, 'Move to…').click();
  await option(page, 'In progress').click();
  const refusals = page.getByRole('dialog', { name: 'C-2 was not moved to In progress' });
  await see(refusals.getByRole('listitem'), 'C-1');
  await expectKeys(page, 'In progress', ['C-1', 'C-3']);
  await button(refusals, 'Keep selected').click();
  await see(page, '1 card selected');

  await press(page, 't');
  await palette(page).fill('mac');
  await press(page, 'Enter');
  await see(page, 'C-2 was tagged mac.');
  await face(page, 'C-2').getByRole('link', { name: 'Two' }).focus();
  await press(page, 'a');
  await option(page, 'developer').click();
  await see(page, 'C-2 was assigned to developer.');
  await press(page, 'Shift+A');
  await expectKeys(page, 'To Do', []);
  expect(await call(page, 'GetCard', { card: 'C-2' })).toMatchObject({
    tags: ['mac'],
    assignee: { agent: 'developer' },
    archived: true,
  });
});

test('a selection is run and stopped together', async () => {
  const page = await boardWith('F', [{ title: 'One' }, { title: 'Two' }]);
  for (const [name, done, phase] of [
    ['Run', 'started', 'queued'],
    ['Stop', 'stopped', 'stopped'],
  ]) {
    for (const key of ['F-1', 'F-2']) await face(page, key).getByRole('link').first().press('x');
    await button(page.getByRole('group', { name: 'Selection' }), name).click();
    await see(page, `2 cards were ${done}.`);
    await eventually(async () => {
      const listed = await app.installation.cli('card', 'list', 'F');
      expect(listed).toMatchObject([{ round: { phase } }, { round: { phase } }]);
    });
  }
});

test("the palette finds another project's archived card by a comment, and goes to pages", async () => {
  const page = await boardWith('D', [{ title: HOSTILE }, { title: 'Quince jam' }]);
  await app.installation.cli('card', 'comment', 'D-1', 'Tastes of <b>quince</b>.');
  await call(page, 'ArchiveCard', { card: 'D-1' });
  const { hits } = await app.installation.cli('search', 'quince');
  expect(hits).toMatchObject([{ key: 'D-2' }, { key: 'D-1' }]);

  const other = await boardWith('E', [{ title: 'One' }]);
  await press(other, 'j', 'Control+k');
  await option(other, 'Move to…').waitFor();
  await expectAccessible(other, '[role=dialog]');
  await palette(other).fill('quin');
  await see(option(other, 'Archived'), 'Tastes of <b>quince</b>.');
  await other.setViewportSize({ width: 390, height: 800 });
  const overflow = (list) => list.scrollWidth - list.clientWidth;
  expect(await other.getByRole('listbox').evaluate(overflow)).toBe(0);
  await palette(other).fill('tastes');
  await press(other, 'Enter');
  await see(other.getByRole('navigation', { name: 'Ancestors' }), 'D-1');

  await press(other, 'Control+k');
  await palette(other).fill('sett memb');
  await press(other, 'Enter');
  await other.waitForURL('**/projects/D/settings/members');
});
