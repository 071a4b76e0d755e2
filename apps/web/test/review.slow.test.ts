import { toolCommand } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, hasFocus, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp();

const verdict = {
  decision: 'approve',
  summary: 'It adds up.',
  findings: [
    {
      severity: 'nit',
      text: 'A plain `0` hides <b>intent</b>.',
      file: 'src/shop/total.ts',
      line: 2,
    },
    { severity: 'nit', text: 'The change has no test.' },
  ],
  criteria: [{ number: 1, met: true, reason: 'I ran it on two prices.' }],
};

/** Reviews with that verdict, builds the change, or reworks it if its brief has both comments. */
const agent = `
brief=$(cat)
if [ "$YARDMASTER_ROUND_KIND" = review ]; then
  ${toolCommand('verdict', verdict)}
elif grep -qs amount src/shop/total.ts; then
  sed -i 's/amount/total/' src/shop/total.ts
elif [ -e logo.png ]; then
  echo "$brief" | grep -q 'Call it amount' && echo "$brief" | grep -q 'Round to cents' &&
    sed -i 's/sum/amount/' src/shop/total.ts
else
  mkdir -p src/shop
  printf '%s\\n' 'export function total(prices: number[]) {' '  let sum = 0; // in dollars' \\
    '  for (const price of prices) sum += price;' '  return sum;' '}' > src/shop/total.ts
  seq 5000 | sed 's/.*/export const price& = lookUp("item &", { tax: true, rate: 0.& });/' > src/table.js
  printf '\\000\\001' > logo.png
fi`;

const link = (page, name) => page.getByRole('link', { name, exact: true });
const article = (scope, name) => scope.getByRole('article', { name, exact: true });

/** The code in the nearest row above a remark. */
const lineAbove = (remark) =>
  remark
    .locator('xpath=../preceding-sibling::*[@data-kind!="remark"][1]')
    .getByRole('code')
    .allInnerTexts();

async function comment(file, line, text) {
  await button(file, `Comment on line ${line}`).click();
  await hasFocus(article(file, 'New comment'));
  await file.page().keyboard.type(text);
  await button(file, 'Save draft').click();
  await article(file, 'New comment').waitFor({ state: 'detached' });
}

describe('a card held for human review', () => {
  const open = async (tab) => {
    const page = await app.browser.signedIn();
    await page.goto(`/projects/R/cards/R-1/${tab}`);
    return page;
  };

  beforeAll(async () => {
    const page = await app.openProject(
      'R',
      '--preset',
      'team',
      '--agent-command',
      agent,
      '--check',
      'true',
    );
    await callAs(page, 'board.v1.ProjectService/UpdateProject', {
      project: 'R',
      settings: { humanReview: true },
      updateMask: 'humanReview',
    });
    await callAs(page, 'board.v1.CardService/CreateCard', {
      project: 'R',
      title: 'Total the prices',
      column: 'todo',
      criteria: ['Prices are summed'],
    });
    await button(face(column(page, 'Code Review'), 'R-1'), 'Approve R-1').waitFor({
      timeout: 90_000,
    });
  }, 120_000);

  it('shows findings on their lines, and of a long diff only what is in view', async () => {
    const page = await open('diff');
    const total = column(page, 'src/shop/total.ts');
    const finding = article(total, 'Finding').first();
    await see(finding, 'hides <b>intent</b>');
    expect(await lineAbove(finding)).toEqual(['  let sum = 0; // in dollars']);
    await see(page, 'The change has no test.');
    await see(column(page, 'logo.png'), 'This is a binary file.');
    await total.locator('[data-syntax=keyword]', { hasText: 'export' }).waitFor();

    await page.getByRole('navigation', { name: 'Files' }).getByText('table.js').click();
    const changes = page.getByRole('group', { name: 'Changes' });
    await changes.press('End');
    await see(changes, 'item 5000');
    expect(await changes.getByRole('code').count()).toBeLessThan(200);

    await page.getByText('Split').click();
    await page.reload();
    expect(await page.getByRole('radio', { name: 'Split' }).isChecked()).toBe(true);
  }, 90_000);

  it('sends line comments once, and shows what came of them', async () => {
    const page = await open('diff');
    const total = column(page, 'src/shop/total.ts');
    await comment(total, 2, 'Call it x');
    await button(total, 'Edit').click();
    await total.getByLabel('Comment', { exact: true }).fill('Call it amount');
    await button(total, 'Save draft').click();
    await button(total, 'Edit').waitFor();
    // This comment is typed, and never saved.
    await button(total, 'Comment on line 4').click();
    await total.getByLabel('Comment', { exact: true }).fill('Round to cents');

    await button(page, 'Request changes (2)').click();
    await button(page, 'Send 2 comments').dblclick();

    await openTab(page, 'Evidence');
    const [present, older] = [column(page, 'Present work'), column(page, 'Older work')];
    await older.waitFor({ timeout: 60_000 });
    await see(article(older, 'Verdict of security-agent'), 'Overturned by');
    await see(older, 'Older commit');
    await see(article(present, 'Verdict of security-agent'), 'I ran it on two prices.');
    await button(page, 'Approve R-1').waitFor();
    expect(await older.getByRole('article', { name: /^Judgement/ }).count()).toBe(1);

    await openTab(page, 'Diff');
    await page.getByLabel('Since my last review').click();
    await see(page, '1 file changed from');
    await page.getByText('Split').click();
    await total.locator('[data-kind=pair]').first().waitFor();
    expect(await lineAbove(article(total, 'Comment').last())).toEqual([
      '  return sum;',
      '  return amount;',
    ]);

    await openTab(page, 'Overview');
    await see(column(page, 'History'), 'Round to cents');
    expect(await column(page, 'History').getByText('Round to cents').count()).toBe(1);
  }, 120_000);

  it('compares with the latest review, not the first', async () => {
    const page = await open('diff');
    await page.getByLabel('Since my last review').click();
    await see(page, '1 file changed from');
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Request changes' }).click();
    await page.getByLabel('What should be different?').fill('Call it total');
    await button(page, 'Send review').click();
    await see(page, 'let total');
    await button(page, 'Approve R-1').waitFor({ timeout: 60_000 });
    await see(page, 'let amount');
    expect(await page.getByText('let sum').count()).toBe(0);
  }, 120_000);

  it('moves on when a person approves, and the scorecards tell of it all', async () => {
    const page = await open('evidence');
    await button(page, 'Approve R-1').click();
    const present = column(page, 'Present work');
    await see(present.getByRole('article', { name: /^Judgement/ }), 'Approved');
    await article(present, 'Verdict of qa-agent').waitFor();

    await page.goto('/projects/R/settings/agents/security-agent');
    await link(page, 'Scorecard').click();
    await see(column(page, 'Overturned approvals'), /^2$/);
    await see(column(page, 'Cost'), 'Unknown');
  }, 90_000);

  it('keeps the drafts if the card has left review meanwhile', async () => {
    const page = await open('diff');
    await comment(column(page, 'src/shop/total.ts'), 1, 'Too late');
    await button(page, 'Request changes (1)').click();
    await callAs(page, 'board.v1.CardService/MoveCard', { card: 'R-1', column: 'backlog' });
    await button(page, 'Send 1 comment').click();
    await see(page.getByRole('dialog'), 'is not up for review in Backlog');
    await page.reload();
    await see(article(page, 'Draft'), 'Too late');
  }, 60_000);
});
