import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, openTab, see, setHidden, useWebApp } from './web-app.js';

const app = useWebApp();

test('hostile text stays text, on the board and in a card, its transcript and its diff', async () => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const agent = `printf '\\033[31mred\\033[0m 1%%\\rred 100%%\\n'; echo '${markup}' | tee '<b>.html'`;
  const page = await app.openProject('EVIL', '--agent-command', agent);
  const title = `${markup} ${'W'.repeat(300)} שלום`;
  const text = `${markup}\n\n[link](javascript:alert(1)) ![pixel](http://127.0.0.1:1/p.png) **bold**`;
  await callAs(page, 'board.v1.CardService/CreateCard', {
    project: 'EVIL',
    title,
    description: text,
    criteria: [markup],
  });
  await callAs(page, 'board.v1.ConversationService/CreateComment', { card: 'EVIL-1', text });
  async function expectOnlyText() {
    expect(await page.locator('main :is(img, script, [href^=javascript])').count()).toBe(0);
    const overflowing = await page
      .locator('main, main :is(ul, h1, pre, article)')
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).length);
    expect(overflowing).toBe(0);
  }

  await see(face(page, 'EVIL-1'), title);
  await expectOnlyText();
  await button(page, 'Run EVIL-1').click();
  // A click is lost on a card that changes its column under it.
  await face(column(page, 'Finished'), 'EVIL-1').getByRole('link').click();
  await openTab(page, 'Overview');
  await eventually(async () => expect(await page.locator('main strong').count()).toBe(2));
  await see(page.getByRole('region', { name: 'History' }), markup);
  await expectOnlyText();

  await openTab(page, 'Transcript');
  await see(page.getByRole('log').locator('pre'), markup);
  expect(await page.getByRole('log').locator('pre').innerText()).toMatch(/^red 100%$/m);
  await expectOnlyText();

  await openTab(page, 'Diff');
  await see(page.getByRole('region', { name: '<b>.html' }), markup);
  await expectOnlyText();
});

test('Accept asks about the open pull request, and merges it if told to', async () => {
  const page = await app.openProject('OK', '--agent-command', 'echo hi > hi', '--check', 'true');
  await page.keyboard.press('c');
  await page.getByLabel('Title').fill('Say hi');
  await button(page, 'Create and run').click();
  await button(column(page, 'Finished'), 'Merge OK-1').waitFor();
  await face(page, 'OK-1').getByRole('link').click();
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Accept' }).click();
  await button(page, 'Merge and accept').click();
  await see(page, 'Merged and closed');
});

test('a transcript goes on where it was once its tab is shown again', async () => {
  const agent = 'trap "echo second; exit" TERM; echo first; sleep 600 & wait';
  const page = await app.openProject('TAB', '--agent-command', agent);
  await app.installation.cli('card', 'add', 'TAB', 'Wait');
  await page.goto('/projects/TAB/cards/TAB-1/transcript');
  await button(page, 'Run TAB-1').click();
  const output = page.getByRole('log').locator('pre');
  await see(output, 'first');
  await setHidden(page, true);
  await button(page, 'Stop TAB-1').click();
  await setHidden(page, false);
  await see(output, 'second');
  expect(await output.allInnerTexts()).toEqual(['first\nsecond']);
});
