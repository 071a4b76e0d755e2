import { agentScript, eventually } from '#testing';
import { button, openDialog, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp();

/**
 * Selects from the start of one element of the report to the end of another. By Shift and a click,
 * since Playwright's drag waits for a timer in every frame, and none fires where scripts are off.
 */
async function beginComment(page, from, to) {
  const report = page.frameLocator('iframe');
  const start = await report.locator(from).boundingBox();
  const end = await report.locator(to).boundingBox();
  await page.mouse.click(start.x + 1, start.y + start.height / 2);
  await page.keyboard.down('Shift');
  await page.mouse.click(end.x + end.width - 2, end.y + end.height / 2);
  await page.keyboard.up('Shift');
  await button(page.getByRole('region', { name: 'Work' }), 'Comment').click();
}

async function saveDraft(page, text) {
  await page.getByLabel('Your comment').fill(text);
  await button(page, 'Save draft').click();
  await page.getByLabel('Your comment').waitFor({ state: 'detached' });
}

const expectHighlighted = (page, name, passages) =>
  eventually(async () => {
    const texts = `[...frames[0].CSS.highlights.get('${name}')].map((range) => range.toString())`;
    expect(await page.evaluate(texts)).toEqual(passages);
  });

it('takes an analysis from its report, through comments and a revision, to its cards', async () => {
  const script = await agentScript(new URL('report-agent.js', import.meta.url));
  const agent = Buffer.from(script).toString('base64');
  const command = `node --input-type=module -e "$(echo ${agent} | base64 -d)"`;
  const page = await app.openProject('R', '--preset', 'team', '--agent-command', command);
  const { cli } = app.installation;
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await cli('card', 'add', 'R', 'How to search', '--type', 'analysis', '--column', 'todo');
  await page.getByRole('region', { name: 'Analysis Review' }).getByText('How to search').click();

  const report = page.frameLocator('iframe');
  await see(report, '時刻表');
  expect(
    await report.locator('h1').evaluate('getComputedStyle(document.querySelector("h1")).color'),
  ).toBe('rgb(20, 60, 140)');
  await see(page, 'Select a passage');
  await page.setViewportSize({ width: 1100, height: 600 });
  await beginComment(page, '#from', '#to');
  const forms = page.getByLabel('Your comment');
  const under = (await forms.boundingBox()).y - (await report.locator('#to').boundingBox()).y;
  expect(under).toBeLessThan(150);
  await page.keyboard.type('Is a minute measured?');
  await page.setViewportSize({ width: 1440, height: 900 });
  // A second passage gets a form of its own, and the first comment is sent although it is not saved.
  await beginComment(page, '#cost', '#cost');
  expect(await forms.evaluateAll((all) => all.map(({ value }) => value))).toEqual([
    'Is a minute measured?',
    '',
  ]);
  await forms.last().fill('That seems short.');
  await button(page, 'Save draft').last().click();
  const passage = 'in memory and build it at start.A restart takes a minute';
  await expectHighlighted(page, 'open', ['Two days']);
  await button(page, 'Request changes (2)').dblclick();
  await see(page.getByRole('dialog'), 'not saved yet are sent too');
  await button(page, 'Send 2 comments').dblclick();

  await see(report, 'Measured on the whole timetable.');
  await button(page, 'Approve').waitFor();
  expect(await page.getByRole('button', { name: /^(Accept|Feedback)/ }).count()).toBe(0);
  const thread = (text) => page.getByRole('article').filter({ hasText: text });
  await see(
    thread('Is a minute'),
    'Checked "in memory and build it at start. A restart takes a minute".',
  );
  await see(thread('That seems short.'), 'Passage not in this version');
  await see(thread('That seems short.'), 'Resolved');
  await expectHighlighted(page, 'resolved', [passage]);

  await button(thread('Is a minute'), 'Reopen').click();
  await saveDraft(page, 'On which machine?');
  await button(page, 'Request changes (1)').click();
  await button(page, 'Send 1 comment').click();
  await see(thread('On which machine?'), 'Checked twice.');

  await openDialog(button(page.getByRole('region', { name: 'Work' }), 'Request changes'));
  await page.getByLabel('What should be different?').fill('Too long as a whole.');
  await button(page, 'Send review').dblclick();
  await eventually(async () => expect((await cli('card', 'show', 'R-1')).rounds).toHaveLength(4));
  await button(page, 'Approve').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  await page.getByLabel('Version').selectOption('1');
  await see(report, 'Two days');
  await page.getByLabel('Version').selectOption('2');
  await button(page, 'Approve').click();
  const filed = page.getByRole('region', { name: 'Filed from this card' });
  await see(filed, 'Add the search box');
  expect(asked.filter((url) => url.includes('leak'))).toEqual([]);
  expect(await page.title()).not.toBe('ran');

  await openTab(page, 'Overview');
  await see(page, 'Changes requested to the report.');
  const history = page.getByRole('region', { name: 'History' });
  expect(await history.getByText('That seems short.').count()).toBe(1);
  await see(history, 'Too long as a whole.');
  await filed.getByText('Build the index').click();
  await page
    .getByText('Filed by the agent working on')
    .getByRole('link', { name: 'R-1' })
    .waitFor();
  expect((await cli('card', 'report', 'R-1', '--version', '1')).html).toContain('Two days');
}, 180_000);

it('runs and loads nothing even of a report that was never cleaned', async () => {
  const page = await app.browser.signedIn();
  const html = `<p>Uncleaned</p><script>parent.document.title = 'ran'</script>
    <img src="/leak.png" onerror="parent.document.title = 'ran'"><link rel="stylesheet" href="/leak.css">`;
  await page.route('**/GetReport', (route) => route.fulfill({ json: { html } }));
  const leaks = [];
  await page.route('**/leak.*', (route) => (leaks.push(route.request().url()), route.abort()));
  await page.goto('/projects/R/cards/R-1/report');
  await page.getByRole('list', { name: 'Comments' }).waitFor();
  await see(page.frameLocator('iframe'), 'Uncleaned');
  expect([leaks, await page.title()]).toEqual([[], 'R-1 How to search']);
  expect((await app.browser.closePages()).join()).toContain('Content Security Policy');
}, 60_000);
