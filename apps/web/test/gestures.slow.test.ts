import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, openDialog, see, useWebApp } from './web.support.js';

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
