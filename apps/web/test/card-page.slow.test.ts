import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, expectAccessible, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp();

/** Commits, waits until it is told to stop, and in its next round commits again and finishes. */
const agent = `
if [ -e first.txt ]; then echo later > second.txt; echo 'Done with both'; exit; fi
seq 300 > first.txt; echo last > last.txt; git add -A; git commit -qm First
echo 'Committed the first'; sleep 600`;

const shown = (page) =>
  page.getByRole('navigation', { name: 'Card' }).locator('[aria-current]').allInnerTexts();
const expectShown = (page, ...views) =>
  eventually(async () => expect(await shown(page)).toEqual(views));
const comment = (page) => column(page, 'Conversation').getByLabel('Comment', { exact: true });

async function open(path, options?) {
  const page = await app.browser.signedIn(options);
  await page.goto(`/projects/P/cards/${path}`);
  return page;
}

beforeAll(async () => {
  await app.openProject('P', '--agent-command', agent);
  await app.installation.cli('card', 'add', 'P', 'Count to three hundred');
  await app.installation.cli('card', 'add', 'P', 'Something else');
}, 60_000);

it('shows the live transcript beside a diff that follows the commits', async () => {
  const page = await open('P-1');
  await expectShown(page, 'Overview', 'Details');
  await button(page, 'Run P-1').click();
  await see(page.getByRole('log'), 'Committed the first');
  await column(page, 'first.txt').waitFor();
  await expectAccessible(page);

  await button(page, 'Stop P-1').click();
  await button(page, 'Run P-1').click();
  await see(page.getByRole('log'), 'Done with both');
  await see(page.getByRole('navigation', { name: 'Files' }), 'second.txt');
  await button(page, 'Merge P-1').waitFor();
  expect(await page.getByRole('button', { name: /^(Accept|Request|Feedback)/ }).count()).toBe(0);
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Request changes' }).waitFor();
}, 90_000);

it('keeps both panes, the round and the file in the address', async () => {
  const page = await open('P-1');
  await expectShown(page, 'Overview', 'Diff');
  await openTab(page, 'Transcript');
  await page.getByRole('combobox', { name: 'Round' }).selectOption('1');
  await page.getByRole('navigation', { name: 'Files' }).getByText('last.txt').click();
  await page.waitForURL(/\/transcript\?.*file=last/);
  await page.reload();
  await see(page.getByRole('log'), 'Committed the first');
  await column(page, 'last.txt').waitFor();
  await expectAccessible(page);

  await openTab(page, 'Evidence');
  await expectShown(page, 'Transcript', 'Evidence');
  await button(page, 'Show one pane').click();
  await expectShown(page, 'Evidence');
  await page.goBack();
  await page.goBack();
  await expectShown(page, 'Transcript', 'Diff');
}, 60_000);

it('takes an answer and a merge on a phone', async () => {
  const page = await open('P-1', { viewport: { width: 390, height: 780 }, hasTouch: true });
  await expectShown(page, 'Diff');
  const question = { card: 'P-1', text: 'Is three hundred enough?', options: ['Yes', 'No'] };
  await callAs(page, 'board.v1.ConversationService/AskQuestion', question);
  await button(page, 'Yes').waitFor();
  expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(390);
  await button(page, 'Yes').tap();
  await openTab(page, 'Overview');
  await see(column(page, 'History'), 'answered');
  await button(page, 'Merge P-1').tap();
  await see(page, 'Merged and closed');
}, 60_000);

it("offers Undo after archiving from the card's menu", async () => {
  const page = await open('P-2');
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Archive' }).click();
  await see(page, 'This card is archived.');
  await button(page, 'Undo').click();
  await see(page, 'P-2 was restored.');
  await button(page, 'Run P-2').waitFor();
}, 60_000);

it('sends once what is sent again after a lost answer and a reload', async () => {
  const page = await open('P-2');
  const lose = async (route) => (await route.fetch(), route.abort());
  await page.route('**/CreateComment', lose, { times: 1 });
  await comment(page).fill('Said once');
  await button(page, 'Add note').click();
  await see(page, 'Yardmaster cannot be reached');
  await page.reload();
  const notes = column(page, 'History').getByText('Said once');
  for (const count of [1, 2]) {
    if (count === 2) await comment(page).fill('Said once');
    await button(page, 'Add note').click();
    await eventually(async () => expect(await comment(page).inputValue()).toBe(''));
    await page.reload();
    await notes.first().waitFor();
    expect(await notes.count()).toBe(count);
  }
}, 60_000);

it('keeps what is typed through an ended login', async () => {
  const page = await open('P-2');
  await comment(page).fill('Half a thought');
  await callAs(page, 'gateway.v1.LoginService/SignOut', {});
  await see(page, 'Sign in to Yardmaster');
  const other = await page.context().newPage();
  await other.goto((await app.installation.cli('login-link')).url);
  expect(await comment(page).inputValue()).toBe('Half a thought');
}, 60_000);

it('says that the server has stopped, keeps what is typed, and catches up', async () => {
  const { installation } = app;
  const page = await open('P-2');
  await button(page, 'Edit description').click();
  await page.getByRole('textbox', { name: 'Description' }).fill('Written in the dark');
  const fleet = await page.context().newPage();
  await fleet.goto('/fleet');
  await button(fleet, 'New runner').first().waitFor();

  await installation.stop();
  await see(page, 'Connection lost');
  await see(fleet, 'Connection lost');
  await button(page, 'Save').click();
  await see(page, 'Yardmaster cannot be reached');

  await installation.up(['--port', new URL(installation.url).port]);
  await installation.cli('card', 'comment', 'P-2', 'Back again');
  await see(column(page, 'History'), 'Back again');
  for (const each of [page, fleet]) {
    await each.getByText('Connection lost').waitFor({ state: 'detached' });
  }
  await button(page, 'Save').click();
  await button(page, 'Edit description').waitFor();
  expect((await installation.cli('card', 'show', 'P-2')).description).toBe('Written in the dark');
}, 120_000);
