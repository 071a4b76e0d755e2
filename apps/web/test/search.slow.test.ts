import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import {
  button,
  column,
  expectAccessible,
  expectKeys,
  face,
  hasFocus,
  openDialog,
  see,
  useWebApp,
} from './web-app.js';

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

test('Run takes the most urgent first, leaves hidden cards alone, and can be cancelled', async () => {
  const page = await boardWith('G', [
    { title: 'Low', priority: 'low' },
    { title: 'Hidden', type: 'bug' },
    { title: 'Normal' },
    { title: 'Urgent', priority: 'urgent' },
  ]);
  await press(page, 'j', 'Shift+X');
  await see(page, '4 cards selected');
  await button(page, 'Type').click();
  await option(page, 'Story').click();
  await see(page, '1 hidden, and left alone');
  const sent = [];
  await page.route('**/RunCard', async (route) => {
    if (sent.push(route.request().postDataJSON().card) === 2) await button(page, 'Cancel').click();
    await route.continue();
  });
  await button(page.getByRole('group', { name: 'Selection' }), 'Run').dblclick();
  await see(page, '2 cards were started. Cancelled, with 1 card not started.');
  expect(sent).toEqual(['G-4', 'G-3']);
});

test('Shift+J takes a card one place at a time, also past the edge of the screen', async () => {
  const page = await app.openProject('H');
  for (let n = 1; n <= 40; n++) await call(page, 'CreateCard', { project: 'H', title: `No. ${n}` });
  await see(column(page, 'To Do'), '40');
  await press(page, 'j', ...Array(28).fill('Shift+J'));
  const placeOf = async () =>
    (await app.installation.cli('card', 'list', 'H')).findIndex(({ key }) => key === 'H-1');
  await page.locator('[data-card=H-1][aria-posinset="29"]').waitFor({ timeout: 60_000 });
  await soon(placeOf, 28);
}, 120_000);

test('the palette goes to the archive, and archiving an epic can be undone', async () => {
  const page = await boardWith('I', [
    { title: 'Billing', type: 'epic' },
    { title: 'Export', parent: 'I-1' },
  ]);
  const archived = async (card) => !!(await call(page, 'GetCard', { card })).archived;
  await face(page, 'I-1').getByRole('link').first().press('Control+k');
  await palette(page).fill('archive');
  await press(page, 'Enter');
  await see(page, 'The archive is empty');

  await page.goBack();
  await face(page, 'I-1').getByRole('link').first().press('Shift+A');
  await button(page, 'Take them along').click();
  await see(page, 'I-1 was archived.');
  await button(page, 'Undo').click();
  await see(page, 'I-1 was restored.');
  expect([await archived('I-1'), await archived('I-2')]).toEqual([false, false]);
});

test('Enter in Depends on takes the card that is typed, and a number finds its card', async () => {
  const page = await boardWith('J', [{ title: 'Quince' }, { title: 'Pear' }, { title: 'Plum' }]);
  await openDialog(button(page, 'New card'));
  await page.getByLabel('Title').fill('Jam');
  const field = page.getByRole('combobox', { name: 'Depends on' });
  await field.fill('quince');
  await field.press('Enter');
  await see(page.getByRole('dialog'), /^J-1$/);
  await field.fill('2');
  await field.press('Enter');
  await field.fill('j-3');
  await page.getByLabel('Title').click();
  await button(page, 'Create').click();
  await face(page, 'J-4').waitFor();
  expect((await call(page, 'GetCard', { card: 'J-4' })).dependencies).toEqual([
    'J-1',
    'J-2',
    'J-3',
  ]);

  await page.getByRole('searchbox').fill('2');
  await expectKeys(page, 'To Do', ['J-2']);
});

test('a drop that can change nothing says why', async () => {
  const page = await app.openProject('K', '--preset', 'team');
  await call(page, 'CreateCard', { project: 'K', title: 'Billing', type: 'epic' });
  for (const fields of [{}, {}, { parent: 'K-1' }]) {
    const { key } = await call(page, 'CreateCard', { project: 'K', title: 'Waits', ...fields });
    await callAs(page, 'board.v1.WorkService/ParkCard', { card: key, reason: 'Later' });
  }
  async function drop(key, on) {
    await face(page, key).hover({ position: { x: 80, y: 12 } });
    const { x, y } = await face(page, on).boundingBox();
    await page.mouse.down();
    await page.mouse.move(x + 80, y + 8, { steps: 8 });
    await page.mouse.up();
  }
  await expectKeys(page, 'Blocked', ['K-2', 'K-3', 'K-4']);
  await drop('K-3', 'K-2');
  await see(page.getByRole('alert'), 'cannot be reordered here');

  await page.goto('/projects/K?group=epic');
  await drop('K-4', 'K-2');
  await see(page.getByRole('alert'), "A card stays in its epic's lane");
});
