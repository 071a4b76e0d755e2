import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import {
  button,
  column,
  drag,
  expectKeys,
  face,
  keysIn,
  lift,
  pick,
  see,
  setHidden,
  useWebApp,
} from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });

const add = (page, project, card) =>
  callAs(page, 'board.v1.CardService/CreateCard', { project, title: 'A card', ...card });
const get = (page, card) => callAs(page, 'board.v1.CardService/GetCard', { card });

/** Holds back a method's calls until the function that it returns is called. */
async function holdCalls(page, method) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/${method}`, (route) => released.then(() => route.continue()));
  return release;
}

describe('dragging', () => {
  /** The notice pushes the columns down when it comes. */
  async function openBoard(key, ...flags) {
    const page = await app.openProject(key, ...flags);
    await see(page, 'No runner is connected');
    return page;
  }

  test('moves a card within its column and to another, by mouse and by keyboard', async () => {
    const page = await openBoard('A');
    for (let count = 0; count < 3; count++) await add(page, 'A', {});
    await expectKeys(page, 'To Do', ['A-1', 'A-2', 'A-3']);

    await drag(page, 'A-3', face(page, 'A-1'));
    await expectKeys(page, 'To Do', ['A-3', 'A-1', 'A-2']);
    await drag(page, 'A-2', column(page, 'Inbox'));
    await eventually(async () => expect((await get(page, 'A-2')).column).toBe('inbox'));

    await lift(button(page, 'Move A-1'));
    await see(page, 'A-1 is in To Do, at the bottom.');
    await page.keyboard.press('ArrowLeft');
    await see(page, 'A-1 is in Inbox, above A-2.');
    await page.keyboard.press('ArrowDown');
    await see(page, 'A-1 is in Inbox, at the bottom.');
    await page.keyboard.press('Space');
    await eventually(async () => expect((await get(page, 'A-1')).column).toBe('inbox'));

    await page.reload();
    await expectKeys(page, 'Inbox', ['A-2', 'A-1']);
    await expectKeys(page, 'To Do', ['A-3']);
  });

  test('shows a move at once, and rolls it back with the sentence of its refusal', async () => {
    const page = await openBoard('B', '--preset', 'team');
    await add(page, 'B', {});
    const release = await holdCalls(page, 'MoveCard');
    await drag(page, 'B-1', column(page, 'Human UAT'));
    await expectKeys(page, 'Human UAT', ['B-1']);
    release();
    await see(page.getByRole('alert'), 'A card cannot move from Backlog to Human UAT');
    await expectKeys(page, 'Backlog', ['B-1']);
    await expectKeys(page, 'Human UAT', []);
    const last = await column(page, 'Released').boundingBox();
    expect(last.x + last.width).toBeLessThan(1440);
  });

  test('offers to override a WIP limit, and to take descendants along', async () => {
    const page = await openBoard('C', '--preset', 'flow');
    const { yaml } = await callAs(page, 'board.v1.WorkflowService/GetWorkflow', { project: 'C' });
    const workflow = parseDocument(yaml);
    workflow.set('wip', { stories: 1 });
    const file = join(app.installation.folder, 'wip.yaml');
    await writeFile(file, workflow.toString());
    await app.installation.cli('workflow', 'apply', 'C', file);
    await add(page, 'C', { column: 'in_review' });
    await add(page, 'C', {});
    await see(page, 'WIP: 1 of 1');
    await drag(page, 'C-2', column(page, 'In Review'));
    await button(page, 'Override, on the record').click();
    await see(page, 'WIP: 2 of 1');

    await add(page, 'C', { type: 'epic' });
    await add(page, 'C', { parent: 'C-3' });
    await see(face(page, 'C-3'), '0/1');
    await drag(page, 'C-3', column(page, 'Done'));
    await button(page, 'Take them along').click();
    await face(column(page, 'Done'), 'C-4').waitFor();
  });
});

test('a long column has its true count, draws what is in sight, and reads on as it scrolls', async () => {
  const page = await app.openProject('D');
  await Promise.all(Array.from({ length: 30 }, () => add(page, 'D', {})));
  await column(page, 'To Do').getByText('30', { exact: true }).waitFor();
  expect((await keysIn(page, 'To Do')).length).toBeLessThan(20);
  await add(page, 'D', {});
  await face(page, 'D-1').hover();
  await eventually(async () => {
    await page.mouse.wheel(0, 1000);
    expect(await keysIn(page, 'To Do')).toContain('D-31');
  });
  expect(await keysIn(page, 'To Do')).not.toContain('D-1');
});

test('a new card has all that the form was given, and says that no runner is there', async () => {
  const page = await app.openProject('E');
  await see(page, 'No runner is connected, so nothing can start.');
  await add(page, 'E', { title: 'Payments', type: 'epic' });
  await add(page, 'E', { title: 'Ledger' });
  await button(page, 'New card').click();
  await page.getByLabel('Title').fill('Refunds');
  await page.getByLabel('Acceptance criteria').fill('- In full\n\n- In part');
  await pick(page, 'Type', 'Bug');
  await pick(page, 'Priority', 'Urgent');
  await pick(page, 'Parent', 'Payments');
  await pick(page, 'Depends on', 'Ledger');
  await page.getByLabel('Express').check();
  await button(page, 'Create').click();
  await face(page, 'E-3').waitFor();
  expect(await get(page, 'E-3')).toMatchObject({
    title: 'Refunds',
    criteria: ['In full', 'In part'],
    type: 'bug',
    priority: 'urgent',
    parent: 'E-1',
    dependencies: ['E-2'],
    express: true,
  });
});

describe("a card's page", () => {
  test('keeps what was typed when someone else changed the same field', async () => {
    const page = await app.openProject('F');
    await add(page, 'F', { description: 'Old' });
    await face(page, 'F-1').getByRole('link').click();
    await button(page, 'Edit description').click();
    const pages = page.getByRole('navigation', { name: 'Project', exact: true });
    expect(await pages.locator('[aria-current]').allInnerTexts()).toEqual(['Board']);
    await page.getByLabel('Description').fill('Mine');
    const release = await holdCalls(page, 'UpdateCard');
    await button(page, 'Save').click();
    const theirs = { card: 'F-1', fields: { description: 'Different' }, updateMask: 'description' };
    await callAs(page, 'board.v1.CardService/UpdateCard', theirs);
    release();

    await see(page, 'Someone else changed the description');
    expect((await get(page, 'F-1')).description).toBe('Different');
    await button(page, 'Replace theirs').click();
    await button(page, 'Edit description').waitFor();
    expect((await get(page, 'F-1')).description).toBe('Mine');
  });

  test('changes properties, takes an answer, and archives and restores', async () => {
    const page = await app.openProject('G');
    await add(page, 'G', {});
    await page.goto('/projects/G/cards/G-1');
    await pick(page, 'Status', 'Inbox');
    // The next change names the version on the screen.
    await see(page.getByRole('navigation', { name: 'Ancestors' }), 'Inbox');
    await pick(page, 'Priority', 'High');
    await see(page.getByRole('region', { name: 'History' }), /priority/);
    expect(await get(page, 'G-1')).toMatchObject({ priority: 'high', column: 'inbox' });

    const question = { card: 'G-1', text: 'Which colour?', options: ['Red', 'Green'] };
    await callAs(page, 'board.v1.ConversationService/AskQuestion', question);
    await button(page, 'Green').click();
    await see(page.getByRole('region', { name: 'History' }), 'answered');

    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Archive' }).click();
    await button(page, 'Restore').click();
    await button(page, 'More actions').waitFor();
  });

  test('keeps a comment through a closed tab, until its writer signs out', async () => {
    const page = await app.openProject('K');
    await add(page, 'K', {});
    await page.goto('/projects/K/cards/K-1');
    await page.getByLabel('Comment').fill('Half a thought');
    const next = await page.context().newPage();
    await page.close();
    await next.goto('/projects/K/cards/K-1');
    expect(await next.getByLabel('Comment').inputValue()).toBe('Half a thought');

    await button(next, /^Account/).click();
    await next.getByRole('menuitem', { name: 'Sign out' }).click();
    await see(next, 'Sign in to Yardmaster');
    expect(await next.evaluate(() => JSON.stringify(localStorage))).not.toContain('thought');
  });

  test('forgets the drafts that were still on their way when their writer left', async () => {
    const page = await app.openProject('M');
    await add(page, 'M', {});
    await face(page, 'M-1').getByRole('link').first().click();
    const release = await holdCalls(page, '{CreateComment,UpdateCard}');
    await page.getByLabel('Comment').fill('Sent already');
    await button(page, 'Add note').click();
    await button(page, 'Edit description').click();
    await page.getByLabel('Description').fill('Sent already');
    await button(page, 'Save').click();
    await page.goBack();
    await face(page, 'M-1').waitFor();
    release();
    await page.waitForFunction(() => !JSON.stringify(localStorage).includes('Sent already'));
  });

  test('starts a card on a later Run, although the answer to an earlier one was lost', async () => {
    const page = await app.openProject('L');
    await add(page, 'L', {});
    await page.goto('/projects/L/cards/L-1');
    const lose = async (route) => (await route.fetch(), route.abort());
    await page.route('**/RunCard', lose, { times: 1 });
    await button(page, 'Run L-1').click();
    await button(page, 'Stop L-1').click();
    await button(page, 'Run L-1').click();
    await button(page, 'Stop L-1').waitFor();
  });
});

test('a hidden tab lets go of its stream; one that cannot connect says so and catches up', async () => {
  const page = await app.openProject('I');
  await add(page, 'I', {});
  await face(page, 'I-1').waitFor();
  const dropped = page.waitForEvent('requestfailed', (call) => call.url().endsWith('WatchProject'));
  await setHidden(page, true);
  await dropped;

  await page.route('**/WatchProject', (route) => route.abort());
  await add(page, 'I', {});
  await setHidden(page, false);
  await see(page, 'Connection lost');
  await page.unroute('**/WatchProject');
  await page.getByText('Connection lost').waitFor({ state: 'detached' });
  await face(page, 'I-2').waitFor();
});

test('an owner changes the settings, and a viewer is offered nothing to change', async () => {
  const page = await app.openProject('J');
  await add(page, 'J', {});
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByLabel('Rounds at once').fill('7');
  await button(page, 'Save').click();
  await see(page, 'Saved.');

  const invitation = { project: 'J', role: 'viewer' };
  const { url } = await callAs(page, 'gateway.v1.InvitationService/CreateInvitation', invitation);
  const viewer = await app.browser.visitor();
  await viewer.goto('/');
  const { login } = await callAs(viewer, 'gateway.v1.InvitationService/AcceptInvitation', {
    code: new URL(url).hash.slice(1),
    name: 'Viewer',
  });
  await viewer.evaluate((token) => localStorage.setItem('yardmaster.token', token), login.token);
  await viewer.reload();
  await see(viewer, '0 of 7 running');
  const changes = viewer.getByRole('button', { name: /^(New card|Plan|Run|Move|Edit|More|Comm)/ });
  expect(await changes.count()).toBe(0);
  await face(viewer, 'J-1').getByRole('link').click();
  await viewer.getByRole('region', { name: 'History' }).waitFor();
  expect(await changes.count()).toBe(0);
});
