import { eventually, query } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, openDialog, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--disposable'] });
const cli = (...args) => app.installation.cli(...args);

/** Records the names of the calls that a page makes. */
function callsOf(page) {
  const calls = [];
  page.on('request', (request) => calls.push(request.url().split('/').at(-1)));
  return (name) => calls.filter((each) => each === name).length;
}

const topOf = async (locator) => (await locator.boundingBox()).y;

test('rows stand still under the pointer, so a second click merges no second card', async () => {
  const agent = 'echo hi > $YARDMASTER_CARD';
  const page = await app.openProject('M', '--agent-command', agent, '--check', 'true');
  for (const title of ['One', 'Two', 'Three']) {
    const { key } = await cli('card', 'add', 'M', title);
    await cli('card', 'run', key);
    await button(page, `Merge ${key}`).waitFor();
  }
  await page.goto('/needs');
  const count = callsOf(page);
  await button(page, 'Merge M-3').waitFor();
  const third = await topOf(face(page, 'M-3'));
  await button(page, 'Merge M-1').hover();
  const click = (clickCount) =>
    page.mouse.down({ clickCount }).then(() => page.mouse.up({ clickCount }));
  await click(1);
  await face(page, 'M-1').waitFor({ state: 'detached' });
  await click(2);

  // Somebody else clears the row above the one that the pointer is on.
  await button(page, 'Merge M-3').hover();
  await cli('card', 'merge', 'M-2');
  await face(page, 'M-2').waitFor({ state: 'detached' });
  expect(await topOf(face(page, 'M-3'))).toBe(third);
  expect(count('MergeCard')).toBe(1);

  await page.mouse.move(5, 300);
  await eventually(async () => expect(await topOf(face(page, 'M-3'))).toBeLessThan(third));
}, 180_000);

test('the cards of a column stand still under the pointer', async () => {
  const page = await app.openProject('COL');
  for (const title of ['One', 'Two', 'Three']) await cli('card', 'add', 'COL', title);
  await button(page, 'Run COL-3').waitFor();
  await button(page, 'Run COL-2').hover();
  const top = await topOf(face(page, 'COL-2'));
  await callAs(page, 'board.v1.CardService/MoveCard', { card: 'COL-1', column: 'inbox' });
  await face(column(page, 'Inbox'), 'COL-1').waitFor();
  expect(await topOf(face(page, 'COL-2'))).toBeCloseTo(top, 0);
  await page.mouse.move(5, 5);
  await eventually(async () => expect(await topOf(face(page, 'COL-2'))).toBeLessThan(top - 50));
}, 90_000);

/** Removes the row above the one whose button the pointer is on, which must not move. */
async function expectToStay(aimedAt, rowAbove, removeAbove) {
  await rowAbove.waitFor();
  await aimedAt.hover();
  const top = await topOf(aimedAt);
  await removeAbove();
  await rowAbove.waitFor({ state: 'detached' });
  expect(await topOf(aimedAt)).toBeCloseTo(top, 0);
  await aimedAt.page().mouse.move(5, 5);
  await eventually(async () => expect(await topOf(aimedAt)).toBeLessThan(top - 20));
}

/** Presses a button as a script would, which leaves the pointer where it is. */
const press = (scope, name) => button(scope, name).dispatchEvent('click');
const row = (page, name) => page.getByRole('listitem', { name, exact: true });

test('the rows of the archive stand still under the pointer', async () => {
  const page = await app.openProject('ARC');
  for (const title of ['One', 'Two']) {
    const { key } = await cli('card', 'add', 'ARC', title);
    await callAs(page, 'board.v1.CardService/ArchiveCard', { card: key });
  }
  await page.goto('/projects/ARC/archive');
  const rows = page.getByRole('main').getByRole('listitem');
  const above = await rows.first().getAttribute('aria-label');
  const below = await rows.last().getAttribute('aria-label');
  await expectToStay(button(row(page, below), 'Restore'), row(page, above), () =>
    callAs(page, 'board.v1.CardService/RestoreCard', { card: above }),
  );
}, 90_000);

test('secrets, webhooks and set-aside events stand still under the pointer', async () => {
  const { raw, env } = app.installation;
  const page = await app.openProject('SET');
  for (const name of ['FIRST', 'SECOND'])
    await raw(['secret', 'set', 'SET', name, '--for', 'work'], { input: '0123456789' });
  await page.goto('/projects/SET/settings/secrets');
  await expectToStay(button(row(page, 'SECOND'), 'Remove'), row(page, 'FIRST'), async () => {
    await press(row(page, 'FIRST'), 'Remove');
    await press(page.getByRole('dialog'), 'Remove');
  });

  // No event of this type happens, so nothing is posted.
  for (const url of [`${app.installation.url}/one`, `${app.installation.url}/two`])
    await cli('webhook', 'add', 'SET', url, '--type', 'card.parked');
  const [above, below] = await cli('webhook', 'list', 'SET');
  await page.goto('/projects/SET/settings/webhooks');
  await expectToStay(button(column(page, below.url), 'Send a test'), column(page, above.url), () =>
    cli('webhook', 'remove', 'SET', above.id),
  );

  await query(
    env.YARDMASTER_DATABASE_URL,
    `INSERT INTO review.set_aside VALUES
       ('pull-request', 'SET-1', 1, '', 'Error'), ('pull-request', 'SET-2', 1, '', 'Error')`,
  );
  await page.goto('/admin/set-aside');
  await expectToStay(button(row(page, 'SET-2'), 'Retry'), row(page, 'SET-1'), () =>
    press(row(page, 'SET-1'), 'Retry'),
  );
}, 120_000);

test("the questions on a card's page stand still under the pointer", async () => {
  const page = await app.openProject('ASK');
  const { key: card } = await cli('card', 'add', 'ASK', 'One');
  const ask = (text, options) =>
    callAs(page, 'board.v1.ConversationService/AskQuestion', { card, text, options });
  await ask('Which colour?', ['Red']);
  await ask('Which size?', ['Large']);
  await page.goto(`/projects/ASK/cards/${card}`);
  await expectToStay(button(page, 'Large'), button(page, 'Red'), () => press(page, 'Red'));
}, 90_000);

test('a double click acts once, closes nothing that it opened, and shows no failure', async () => {
  const page = await app.browser.signedIn();
  const count = callsOf(page);
  await page.goto('/welcome');
  await button(page, 'Try the sample project').dblclick();
  await button(page, 'New card').dblclick({ delay: 100 });
  await page.getByLabel('Title').fill('Only once');
  await button(page, 'Create').dblclick({ delay: 100 });
  await see(page, 'Only once');

  await openDialog(button(page, 'New card'));
  await page.getByLabel('Title').fill('By two sends at once');
  await page
    .getByLabel('Title')
    .evaluate(({ form }) => [form.requestSubmit(), form.requestSubmit()]);
  await see(page, 'By two sends at once');
  expect([count('CreateSampleProject'), count('CreateCard')]).toEqual([1, 2]);
  expect(await page.getByRole('alert').count()).toBe(0);

  const filter = page.getByLabel('Filter by words');
  await filter.fill('word');
  await filter.dblclick({ position: { x: 45, y: 12 } });
  expect(await page.evaluate('getSelection().toString()')).toBe('word');
}, 90_000);
