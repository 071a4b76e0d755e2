import { execa } from 'execa';
import { once } from 'node:events';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { createRepository, eventually, startInstallation } from '#testing';
import { callAs, launchBrowser } from '#testing/browser';

// The agent's first try at the second card passes the checks and leaves a hole in the page.
const AGENT = `brief=$(cat)
case $YARDMASTER_ROUND_KIND in
  work)
    wish=wishes/$YARDMASTER_CARD.txt
    if [ -f $wish ]; then echo "$brief" | grep -q 'live page shows' && sed -i s/undefined/clock/ $wish
    elif [ $YARDMASTER_CARD = T-1 ]; then echo 'A kiosk' > $wish
    else echo 'A big undefined' > $wish; fi ;;
  review)
    smoke=$(echo "$brief" | sed -n '/^## The release/,$p' | grep -m1 'smoke step:' || true)
    case $smoke in *failed*) echo 'The page has a hole.'; exit 1 ;; esac ;;
esac`;

let installation, host, production, git, browser, page;
beforeAll(async () => {
  installation = await startInstallation();
  const folder = join(installation.folder, 'station');
  await cp(packagePath('tools', 'sample-project'), folder, { recursive: true });
  git = await createRepository(folder, { files: {} });
  host = execa('node', ['deploy/host.js'], { cwd: folder, env: { PORT: '0' }, reject: false });
  [production] = /http\S+/.exec(String(await once(host.stdout, 'data')));

  const options = ['--preset', 'team', '--agent-command', AGENT, '--check', 'node --test'];
  options.push('--allow-host', new URL(production).host);
  await installation.cli('project', 'create', 'T', '--repo', 'station', ...options);
  await installation.raw(['secret', 'set', 'T', 'STATION', '--for', 'deploy'], {
    input: production,
  });
  const commands = ['deploy', 'smoke', 'rollback'].flatMap((step) => [
    `--${step}`,
    `node deploy/ship.js ${step} "$STATION"`,
  ]);
  await installation.cli('release', 'settings', 'T', ...commands, '--soak', '2s');
  browser = await launchBrowser(installation);
  page = await browser.signedIn();
}, 180_000);
afterAll(async () => {
  host?.kill();
  await browser?.close();
  await installation.close();
});

const reaches = (card, expected) =>
  eventually(async () => {
    expect(await callAs(page, 'board.v1.CardService/GetCard', { card })).toMatchObject(expected);
  }, 90_000);
const live = async () => (await fetch(production)).headers.get('x-version');
const steps = async (version) =>
  (await installation.cli('release', 'show', 'T', version)).steps.map(
    ({ kind, state }) => `${kind} ${state}`,
  );

async function accept(card) {
  await reaches(card, { column: 'human_uat' });
  await installation.cli('card', 'move', card, 'done');
}

it('takes a team card from Todo to Released through a deploy, smoke checks and its judge', async () => {
  await installation.cli('card', 'add', 'T', 'Wish for a kiosk', '--column', 'todo');
  await accept('T-1');
  await reaches('T-1', { column: 'released', release: 'v1' });
  expect(await (await fetch(production)).text()).toContain('A kiosk');
  expect(new Set(await steps('v1'))).toEqual(new Set(['deploy succeeded', 'smoke succeeded']));
}, 180_000);

it('rolls a bad release back, reverts it, and has its card reworked from its change', async () => {
  await installation.cli('card', 'add', 'T', 'Wish for a clock', '--column', 'todo');
  await accept('T-2');
  await reaches('T-2', { column: 'human_uat', branch: expect.stringMatching(/-v2$/) });
  expect(await steps('v2')).toEqual(['deploy succeeded', 'smoke failed', 'rollback succeeded']);
  expect(await live()).toBe('v1');
  expect(await git.run(['ls-tree', '--name-only', 'main:wishes'])).not.toContain('T-2');
}, 180_000);

it('lets an approver cut and judge the next one in the browser', async () => {
  await page.goto('/projects/T/settings/delivery');
  await page.getByLabel('A release begins').first().click();
  await page.getByRole('option', { name: 'When an approver cuts a batch' }).click();
  await page.getByLabel('The verdict is given by').first().click();
  await page.getByRole('option', { name: 'Only an approver' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Saved.').waitFor();
  await accept('T-2');

  await page.getByRole('link', { name: 'Releases' }).click();
  await page.getByRole('textbox', { name: 'Version' }).fill('1.0.0');
  await page.getByRole('button', { name: 'Cut release' }).click();
  const bad = page.getByRole('region', { name: 'v2' });
  await bad.getByRole('button', { name: /^Smoke/ }).click();
  await bad.getByText('Running the smoke command').waitFor();
  await page.getByText('waits for a verdict').waitFor();
  await page.getByRole('button', { name: 'Good release' }).click();

  await reaches('T-2', { column: 'released', release: '1.0.0' });
  expect(await (await fetch(production)).text()).toContain('A big clock');
  expect(await browser.closePages()).toEqual([]);
}, 180_000);
