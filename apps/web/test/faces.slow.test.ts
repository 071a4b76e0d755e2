import { eventually, query } from '#testing';
import { callAs } from '#testing/browser';
import {
  button,
  column,
  drag,
  expectAccessible,
  expectKeys,
  face,
  keysIn,
  lift,
  see,
  useWebApp,
} from './web-app.js';

const app = useWebApp();

const ODD_TITLE = `<img src=x onerror=alert(1)> שלום עולם ${'W'.repeat(60)}`;

const add = (page, project, card) =>
  callAs(page, 'board.v1.CardService/CreateCard', { project, title: 'A card', ...card });
const sql = (text) => query(app.installation.env.YARDMASTER_DATABASE_URL, text);

it('shows what the agent is doing, masked, and then its checks, cost and video', async () => {
  const agent = `echo "<b>Signing</b> in with $TOKEN"; echo work > file; [ $YARDMASTER_CARD = A-1 ] || sleep 600`;
  const page = await app.openProject('A', '--agent-command', agent, '--check', 'true');
  const secret = { project: 'A', name: 'TOKEN', value: 'made-up-secret-value', jobs: ['work'] };
  await callAs(page, 'fleet.v1.SecretService/SetSecret', secret);
  await add(page, 'A', { title: 'Let people pay an invoice in parts', column: 'in_progress' });
  await add(page, 'A', { title: 'Sign in with a passkey', column: 'in_progress' });
  await add(page, 'A', { title: ODD_TITLE });

  await see(face(page, 'A-2'), /^<b>Signing<\/b> in with \S/);
  expect(await face(page, 'A-2').textContent()).not.toContain(secret.value);
  await see(face(page, 'A-3'), ODD_TITLE);
  await face(column(page, 'Finished'), 'A-1').getByText('Checks passed').waitFor();

  const { pullRequest } = await callAs(page, 'board.v1.CardService/GetCard', { card: 'A-1' });
  // These go straight into the tables: a command reports no cost, and a recording needs an app.
  await sql(`UPDATE board.cards SET spending = spending || '{"costUsd": 1.5, "rounds": 2}' WHERE key = 'A-1';
    INSERT INTO demo.demos (id, project, card, commit, state) VALUES ('d', 'A', 'A-1', '${pullRequest.judgedCommit}', 'recorded')`);
  await page.reload();
  await see(face(page, 'A-1'), '$1.50+');
  await page.getByRole('link', { name: 'Video of A-1' }).waitFor();
  expect(await page.getByRole('link', { name: /^Video/ }).count()).toBe(1);
  await see(face(page, 'A-2'), 'Signing');
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole('navigation', { name: 'Columns' }).getByText('In progress').click();
  await eventually(async () => {
    const { x, width } = await face(page, 'A-2').boundingBox();
    expect([x > 0, x + width < 390]).toEqual([true, true]);
  });
  await app.installation.cli('card', 'stop', 'A-2');
}, 180_000);

it('keeps Done in sight among thirteen columns, and says on a drag where a card may go', async () => {
  const page = await app.openProject('B', '--preset', 'team', '--agent-command', 'true');
  const slugs =
    'backlog todo in_progress analysis_review code_review in_qa pm_uat human_uat done released'.split(
      ' ',
    );
  for (const [at, slug] of slugs.entries()) {
    await add(page, 'B', { title: at === 1 ? ODD_TITLE : 'Let people pay an invoice in parts' });
    await sql(
      `UPDATE board.cards SET column_slug = '${slug}', drawn_in = '${slug}' WHERE key = 'B-${at + 1}'`,
    );
  }
  await page.reload();
  await face(column(page, 'Done'), 'B-9').waitFor();
  const { x, width } = await column(page, 'Released').boundingBox();
  expect(x + width).toBeLessThan(1440);
  await expectAccessible(page);

  await lift(button(page, 'Move B-1'));
  const open = page.locator('[data-gate=open]');
  await eventually(async () =>
    expect(await open.evaluateAll((all) => all.map((each) => each.ariaLabel))).toEqual([
      'Backlog',
      'Todo',
      'Blocked',
    ]),
  );
  await page.keyboard.press('ArrowRight');
  await see(page, 'B-1 is in Todo');
  await page.keyboard.press('ArrowRight');
  await see(page.getByRole('status'), 'A card cannot move from Backlog to In Progress');
  await page.keyboard.press('Escape');

  await drag(page, 'B-1', column(page, 'Done'));
  await see(page.getByRole('alert'), 'A card cannot move from Backlog to Done');
  await page.getByRole('navigation', { name: 'Columns' }).getByText('Human UAT').click();
  await drag(page, 'B-8', column(page, 'Blocked'));
  await face(column(page, 'Blocked'), 'B-8').waitFor();
}, 180_000);

it("shows another person's move before the board has been read again", async () => {
  const page = await app.openProject('C');
  await add(page, 'C', { column: 'inbox' });
  await add(page, 'C', {});
  await face(page, 'C-2').waitFor();
  await page.route('**/GetBoard', () => undefined);
  await callAs(page, 'board.v1.CardService/MoveCard', {
    card: 'C-2',
    column: 'inbox',
    before: 'C-1',
  });
  await expectKeys(page, 'Inbox', ['C-2', 'C-1']);
  expect(await keysIn(page, 'To Do')).toEqual([]);
}, 60_000);
