import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, expectAccessible, face, pick, see, useWebApp } from './web-app.js';

const app = useWebApp();

const HANGS = `echo half > half && git add half && git commit -qm Half && sleep 600`;
const shows = (card, expected) =>
  eventually(async () => expect(await app.installation.card(card)).toMatchObject(expected), 60_000);

it('merges no half work when its column is removed, and asks before an approver does', async () => {
  const page = await app.openProject(
    'H',
    '--agent-command',
    HANGS,
    '--check',
    'true',
    '--auto-merge',
  );
  const { cli, raw } = app.installation;
  await cli('card', 'add', 'H', 'Half a thing', '--column', 'in_progress');
  await shows('H-1', { pullRequest: { state: 'draft' } });

  await page.goto('/projects/H/settings/workflow?column=in_progress');
  await button(page, 'Remove column').click();
  const home = page.getByRole('combobox', { name: 'Its cards go to' });
  expect(await home.inputValue()).toBe('To Do');
  await pick(page, 'Its cards go to', 'Finished');
  await button(page.getByRole('dialog'), 'Remove').click();
  await see(page, 'Stops the round of developer.');
  await button(page, 'Apply').click();
  await shows('H-1', { waiting: { reason: 'unfinished' }, pullRequest: { checksState: 'passed' } });
  expect((await raw(['card', 'merge', 'H-1'])).stderr).toMatch(/unfinished.*with --yes\./);

  await page.goto('/projects/H');
  await see(face(page, 'H-1'), 'The work is unfinished');
  await button(page, 'Merge H-1').dblclick();
  await see(page.getByRole('dialog'), 'round 1 was stopped');
  await expectAccessible(page);
  await button(page, 'Merge anyway').click();
  await shows('H-1', { column: 'completed' });
}, 240_000);

it('says what a comment will do, and offers the way to the agent', async () => {
  const page = await app.openProject('C', '--agent-command', 'date +%N >> work', '--check', 'true');
  const { cli, raw } = app.installation;
  await cli('card', 'add', 'C', 'A thing');
  await page.goto('/projects/C/cards/C-1/overview');
  const box = page.getByRole('textbox', { name: 'Comment' });
  await box.fill('Keep it small.');
  await button(page, 'Comment and run').dblclick();
  await shows('C-1', { column: 'finished', waiting: { reason: 'approval' } });

  await see(page, 'No agent has the card in Finished');
  await box.fill('For the record.');
  await button(page, 'Comment').click();
  await see(page, 'Comment added.');
  expect((await raw(['card', 'comment', 'C-1', 'Again.'])).stdout).toContain(
    'card request-changes C-1',
  );
  await box.fill('Make it blue.');
  await button(page, 'Request changes').click();
  await shows('C-1', { column: 'finished', round: { number: 2, phase: 'finished' } });
}, 240_000);

it('accepts and dismisses suggestions in Needs me', async () => {
  const page = await app.openProject('S');
  const { cli, raw } = app.installation;
  const { token } = await cli('key', 'create', 'ideas', '--project', 'S');
  for (const title of ['Good', 'Bad'])
    await raw(['card', 'add', 'S', title], { env: { YARDMASTER_TOKEN: token } });
  await button(page, 'Accept S-2').waitFor();
  await page.goto('/needs');
  await button(page, 'Dismiss S-2').waitFor();
  await button(page, 'Dismiss S-2').click();
  await shows('S-2', { archived: true });
  await button(page, 'Undo').click();
  await see(page, 'S-2 was restored.');
  await button(page, 'Accept S-2').waitFor();
  await button(page, 'Accept S-1').dblclick();
  await shows('S-1', { column: 'to_do' });
}, 240_000);

it('gives a slot that comes free to the most urgent card in the queue', async () => {
  const page = await app.openProject('Q', '--agent-command', 'sleep 600', '--max-rounds', '1');
  for (const priority of ['low', 'normal', 'urgent']) {
    const card = { project: 'Q', title: priority, priority, column: 'in_progress' };
    await callAs(page, 'board.v1.CardService/CreateCard', card);
    if (priority === 'low') await shows('Q-1', { round: { phase: 'running' } });
  }
  await shows('Q-3', { waiting: { place: 1 } });
  await app.installation.cli('card', 'stop', 'Q-1');
  await shows('Q-3', { round: { phase: 'running' } });
  await shows('Q-2', { round: { phase: 'queued' } });
}, 240_000);
