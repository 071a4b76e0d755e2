import { join } from 'node:path';
import { createRepository, eventually } from '#testing';
import { callAs } from '#testing/browser';
import {
  button,
  expectAccessible,
  expectKeys,
  face,
  see,
  setHidden,
  useWebApp,
} from './web-app.js';

const app = useWebApp();

test('a newcomer follows the first steps from the sign-in link to a merged card', async () => {
  const page = await app.browser.signedIn();
  const { folder } = await createRepository(join(app.installation.folder, 'shop'));
  await page.getByLabel('Repository', { exact: true }).fill(folder);
  await page.getByLabel('Check command').click();
  await see(page, 'Found it');
  await page.getByLabel('Check command').fill('test -f hi');
  await button(page, 'Create project').click();
  await page.getByRole('link', { name: 'Go to the board' }).click();

  const steps = page.getByRole('region', { name: 'First steps' });
  const program = steps.getByLabel('Agent program');
  await program.selectOption('gemini');
  await button(steps, 'Use for all agents').click();
  await see(page, 'yardmaster agent install gemini');
  await expectAccessible(page);
  await program.selectOption('command');
  await steps.getByLabel('Agent command').fill('echo hi > hi');
  await button(steps, 'Use for all agents').click();
  await see(steps, 'Write a card');

  await button(page, 'New card').click();
  await page.getByLabel('Title').fill('Say hi');
  await button(page, 'Create and run').click();
  await see(steps, 'Open SHOP-1 to read its diff');
  await button(page, 'Merge SHOP-1').click();
  await steps.getByRole('link', { name: 'Invite a teammate' }).waitFor();
  await button(steps, 'Hide these steps').click();
  await page.reload();
  await face(page, 'SHOP-1').waitFor();
  expect(await steps.count()).toBe(0);
}, 90_000);

test('needs of two projects are counted in every tab, told once, and cleared in place', async () => {
  const { cli } = app.installation;
  await (await app.openProject('ASK')).close();
  const page = await app.openProject('DO', '--agent-command', 'echo hi > hi', '--check', 'true');
  const ask = (card) =>
    callAs(page, 'board.v1.ConversationService/AskQuestion', {
      card,
      text: 'Which colour?',
      options: ['Green'],
    });
  await cli('card', 'add', 'ASK', `<b>Paint</b> ${'W'.repeat(120)} שלום`);
  await ask('ASK-1');

  const told = [];
  const context = page.context();
  await context.exposeFunction('told', (title) => told.push(title));
  await context.addInitScript(`window.Notification = class extends EventTarget {
    static permission = 'granted';
    static requestPermission = async () => 'granted';
    constructor(title) { super(); told(title); }
  }`);
  await page.goto('/needs');
  await page.getByRole('switch', { name: 'Notify me in this browser' }).click();
  await face(page, 'ASK-1').waitFor();
  const tabs = [];
  while (tabs.length < 4) {
    const tab = await context.newPage();
    await tab.goto('/projects/DO');
    await tab.getByRole('link', { name: 'Needs me: 1' }).waitFor();
    // Three boards stay visible, which want more connections than there are.
    if (tabs.length === 0) await setHidden(tab, true);
    tabs.push(tab);
  }

  await cli('card', 'add', 'DO', 'Say hi');
  await cli('card', 'run', 'DO-1');
  await button(page, 'Merge DO-1').waitFor();
  for (const tab of tabs)
    await eventually(async () => expect(await tab.title()).toMatch(/^\(2\) DO/));
  for (const tab of tabs.slice(1)) await button(tab, 'Merge DO-1').waitFor();
  await eventually(() => expect(told).toEqual(['DO-1 Say hi']));

  const first = await cli('needs', '--limit', '1');
  expect(first).toMatchObject({ totalSize: 2, needs: [{ need: { card: 'ASK-1' } }] });
  const second = await callAs(page, 'board.v1.NeedService/ListNeeds', {
    pageToken: first.nextPageToken,
  });
  expect(second.needs).toMatchObject([{ need: { card: 'DO-1', role: 'approver' } }]);
  const { token } = await cli('key', 'create', 'bot', '--project', 'DO');
  const asKey = await page.request.post('/yardmaster.board.v1.NeedService/ListNeeds', {
    headers: { authorization: `Bearer ${token}` },
    data: {},
  });
  expect(await asKey.json()).toMatchObject({ needs: [], totalSize: 0 });

  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await button(page, 'Green').click();
  await button(page, 'Merge DO-1').click();
  await see(page, 'Nothing needs you');

  // Another tab takes the stream over.
  await page.close();
  await eventually(async () => expect(await tabs[3].title()).toMatch(/^DO/));
  await callAs(tabs[3], 'board.v1.ConversationService/AskQuestion', {
    card: 'ASK-1',
    text: 'And?',
  });
  await eventually(async () => expect(await tabs[3].title()).toMatch(/^\(1\) DO/));
}, 120_000);

test('a row that arrives leaves the typing alone, and a stuck card is moved in its row', async () => {
  const { cli } = app.installation;
  const page = await app.openProject('ROW');
  await cli('card', 'add', 'ROW', 'Asks');
  await cli('card', 'add', 'ROW', 'Dropped');
  await cli('card', 'add', 'ROW', 'Stuck', '--after', 'ROW-2', '--column', 'in_progress');
  await cli('card', 'add', 'ROW', 'Asks later');
  const ask = (card) =>
    callAs(page, 'board.v1.ConversationService/AskQuestion', { card, text: 'Which?' });
  await ask('ROW-1');
  await page.goto('/needs');
  const answer = face(page, 'ROW-1').getByLabel('Your answer');
  await answer.pressSequentially('The ');
  await ask('ROW-4');
  await cli('card', 'archive', 'ROW-2');
  await face(page, 'ROW-4').getByLabel('Your answer').waitFor();
  await see(face(page, 'ROW-3'), 'which is archived');
  await page.keyboard.type('first');
  expect(await answer.inputValue()).toBe('The first');

  await button(page, 'Move ROW-3').click();
  await page.getByRole('menuitem', { name: 'Inbox' }).click();
  await face(page, 'ROW-3').waitFor({ state: 'detached' });
  expect((await cli('card', 'show', 'ROW-3')).column).toBe('inbox');
}, 90_000);

test('a suggestion is accepted on its face or in its row', async () => {
  const { cli } = app.installation;
  const page = await app.openProject('IDEA');
  const { token } = await cli('key', 'create', 'planner', '--project', 'IDEA');
  for (const title of ['One', 'Two']) {
    await page.request.post('/yardmaster.board.v1.CardService/CreateCard', {
      headers: { authorization: `Bearer ${token}` },
      data: { project: 'IDEA', title },
    });
  }
  await button(page, 'Accept IDEA-1').click();
  await expectKeys(page, 'To Do', ['IDEA-1']);
  await page.goto('/needs');
  await see(face(page, 'IDEA-2'), 'Suggestion');
  await button(page, 'Accept IDEA-2').click();
  await eventually(async () => expect((await cli('card', 'show', 'IDEA-2')).column).toBe('to_do'));
}, 90_000);
