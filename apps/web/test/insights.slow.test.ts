import { eventually, until } from '#testing';
import { button, expectAccessible, openDialog, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--disposable'] });
const cli = (...args) => app.installation.cli(...args);
const figure = (page, name) => page.getByRole('region', { name, exact: true });

test('a merged card shows in every chart, its table and the command line', async () => {
  const agent = 'echo $YARDMASTER_CARD > $YARDMASTER_CARD.txt';
  const page = await app.openProject('I', '--agent-command', agent, '--check', 'true');
  await page.goto('/projects/I/insights');
  await see(figure(page, 'Cumulative flow'), 'Add a card');

  await cli('card', 'add', 'I', 'Wait');
  await cli('card', 'run', (await cli('card', 'add', 'I', 'Greet')).key);
  const reaches = (slug) =>
    until(async () => (await app.installation.card('I-2')).column === slug, 60_000);
  await reaches('finished');
  await cli('card', 'merge', 'I-2');
  await reaches('completed');
  // The page reads each figure once, and other services hear of the merge after the board.
  await eventually(async () => {
    const { stdout } = await app.installation.raw(['insights', 'I', '--days', '7']);
    expect(stdout).toContain('Cost per merged card: unknown (1 card).');
    expect(stdout).toMatch(/1 of 1 +100%/);
  });

  await page.getByRole('link', { name: '7 days', exact: true }).click();
  await page.waitForURL('**/insights?days=7');
  await see(figure(page, 'Cumulative flow'), '1 card done, 1 open');
  await see(figure(page, 'Cost per merged card'), 'Unknown for the 1 card');
  await see(figure(page, 'First-time pass rate'), '1 of 1');
  await figure(page, 'Fleet use').locator('.recharts-bar-rectangle path').first().waitFor();
  await button(figure(page, 'Cumulative flow'), 'Show table').click();
  const rows = figure(page, 'Cumulative flow').getByRole('row');
  expect(await rows.count()).toBe(8);
  expect(await rows.nth(1).getByRole('cell').allTextContents()).toEqual(['1', '1']);
  await expectAccessible(page);

  await expect(cli('insights', 'I', '--time-zone', 'Mars')).rejects.toThrow('no time zone "Mars"');
  await page.goto('/projects/I/insights?days=400');
  await see(page, 'at most 366 days');
}, 180_000);

test('the graph draws the team workflow, and opens a column or a playbook', async () => {
  const page = await app.openProject('T', '--preset', 'team');
  await page.goto('/projects/T/settings/workflow/graph');
  const nodes = page.getByRole('list', { name: 'Workflow graph' }).getByRole('listitem');
  const review = page.getByRole('listitem', { name: 'Code Review', exact: true });
  await see(review, 'Playbook to Ready for QA. Rejection to Need Revision.');
  expect(await nodes.count()).toBe(13);
  await expectAccessible(page);

  await openDialog(button(review, /security-agent/));
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await review.getByRole('link').press('Enter');
  await page.waitForURL('**/workflow?column=code_review');

  await cli('project', 'create', 'F', '--repo', `${app.installation.folder}/T`, '--preset', 'flow');
  await page.goto('/projects/F/settings/workflow/graph');
  await see(
    page.getByRole('listitem', { name: 'Backlog' }),
    'Hops: Express, Epic, Under, Parent pulls',
  );
}, 120_000);
