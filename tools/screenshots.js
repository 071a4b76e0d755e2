// Makes the README's picture from the sample project, really running. Run `npm run build` first.
import { execa } from 'execa';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { ensureProgram } from '#embedded';
import { packagePath } from '#installation';

const PICTURE = packagePath('docs/images/board.png');

const folder = await mkdtemp(join(tmpdir(), 'yardmaster-screenshots-'));
const yardmaster = (...args) =>
  execa(process.execPath, [packagePath('bin/yardmaster.js'), '--json', ...args], {
    env: { PATH: process.env.PATH, YARDMASTER_HOME: join(folder, 'home') },
    extendEnv: false,
    forceKillAfterDelay: 45_000,
  });

const browser = await chromium.launch({ executablePath: (await ensureProgram('chromium')).path });
const up = yardmaster('up', '--port', '0');
const ended = up.catch((error) => error.isTerminated || console.error(error.stderr));
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 540 } });
  page.setDefaultTimeout(120_000);
  await page.goto(await loginLinkOf(up));
  await workTheSample(page);
  await page.screenshot({ path: PICTURE, animations: 'disabled' });
  console.log(`Wrote ${PICTURE}`);
} finally {
  await browser.close();
  up.kill();
  await ended;
  await yardmaster('runner', 'stop-agents');
  await rm(folder, { recursive: true });
}

async function loginLinkOf({ stdout }) {
  let printed = '';
  for await (const line of createInterface(stdout)) {
    printed += line;
    if (line === '}') return JSON.parse(printed).loginLink;
  }
  throw new Error('`yardmaster up` ended before it was ready.');
}

/** Leaves a card in every column: one merged, one up for its merge and one being fixed. */
async function workTheSample(page) {
  await page.getByRole('button', { name: 'Try the sample project' }).click();
  await page.waitForURL('**/projects/*');
  const key = page.url().split('/').at(-1);
  const card = (title) => page.getByRole('article').filter({ hasText: title });
  const press = (title, action) => card(title).getByRole('button', { name: action }).click();
  const add = (title, ...flags) => yardmaster('card', 'add', key, title, ...flags);

  await add('Announce platform changes', '--column', 'inbox');
  await add('Timetable overflows on a narrow phone', '--column', 'inbox', '--type', 'bug');
  await add('Mark cancelled trains in red');
  await add('Show the weather at each destination', '--after', `${key}-2`);

  await press('Greet travellers', 'Run');
  await card('Greet travellers').getByText('Merged').waitFor();

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('switch', { name: 'Auto-merge' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Saved.').waitFor();
  await page.getByRole('link', { name: 'Board' }).click();

  await press('station clock', 'Run');
  await card('station clock').getByRole('button', { name: 'Merge' }).waitFor();
  await press('Count down', 'Run');
  await page.mouse.move(0, 0);
  await card('Count down').filter({ hasText: 'fixing' }).getByText('Running').waitFor();
}
