import { join } from 'node:path';
import { agentScript, createRepository, eventually, startInstallation } from '#testing';
import { callAs, launchBrowser } from '#testing/browser';
import { damageTo, MARKUP, ODD_LINE, ODD_TEXT } from './odd-text.js';
import { button, expectAccessible, see } from './web-app.js';

const PROJECT = '/projects/$project';
const CARD = `${PROJECT}/cards/$card`;
const SETTINGS = `${PROJECT}/settings`;

interface Visit {
  route: string;
  /** What shows that the page has been drawn. `MARKUP` says that the odd text is there, as text. */
  shows: string;
  card?: string;
  /** The buttons and menu items that lead to a dialog. */
  press?: (string | RegExp)[];
  key?: string;
}

const VISITS: Visit[] = [
  { route: '/', shows: MARKUP },
  { route: '/sign-in', shows: 'login-link' },
  { route: '/sign-on', shows: 'login-link' },
  { route: '/invite', shows: 'invitation' },
  { route: '/welcome', shows: 'sample' },
  { route: '/needs', shows: 'alert(1)</script>' },
  { route: '/fleet', shows: 'Connected' },
  { route: '/logins', shows: 'This browser' },
  { route: '/cli', shows: 'terminal' },
  { route: '/admin', shows: 'Operator' },
  { route: '/admin/audit', shows: 'Create card' },
  { route: '/admin/set-aside', shows: 'set aside' },
  { route: PROJECT, shows: MARKUP },
  { route: `${PROJECT}/archive`, shows: MARKUP },
  { route: `${PROJECT}/releases`, shows: MARKUP },
  { route: `${PROJECT}/train`, shows: 'Nothing is waiting' },
  { route: `${PROJECT}/insights`, shows: 'Cycle time' },
  { route: `${PROJECT}/try`, shows: MARKUP },
  { route: CARD, card: 'ODD-2', shows: MARKUP },
  { route: `${CARD}/overview`, shows: 'alert(1)</script>' },
  { route: `${CARD}/transcript`, shows: 'alert(1)</script>' },
  { route: `${CARD}/diff`, shows: 'U+202Ecba' },
  { route: `${CARD}/evidence`, shows: 'qa-agent' },
  { route: `${CARD}/details`, shows: 'Priority' },
  { route: `${CARD}/demo`, shows: 'demo' },
  { route: `${CARD}/report`, card: 'ODD-3', shows: 'Approve' },
  { route: SETTINGS, shows: 'Rounds at once' },
  { route: `${SETTINGS}/repository`, shows: 'Merge method' },
  { route: `${SETTINGS}/environment`, shows: MARKUP },
  { route: `${SETTINGS}/workflow`, shows: 'Human UAT' },
  { route: `${SETTINGS}/workflow/graph`, shows: 'Human UAT' },
  { route: `${SETTINGS}/workflow/playbooks`, shows: 'qa-agent' },
  { route: `${SETTINGS}/workflow/rules`, shows: 'Review chain' },
  { route: `${SETTINGS}/workflow/yaml`, shows: 'Download' },
  { route: `${SETTINGS}/agents`, shows: 'Judges releases' },
  { route: `${SETTINGS}/agents/$agent`, shows: 'Program' },
  { route: `${SETTINGS}/agents/$agent/columns`, shows: 'Ready for QA' },
  { route: `${SETTINGS}/agents/$agent/scorecard`, shows: 'Verdicts' },
  { route: `${SETTINGS}/delivery`, shows: 'A release begins' },
  { route: `${SETTINGS}/demos`, shows: 'UI paths' },
  { route: `${SETTINGS}/spending`, shows: 'This month' },
  { route: `${SETTINGS}/secrets`, shows: 'WWWW' },
  { route: `${SETTINGS}/members`, shows: '(you)' },
  { route: `${SETTINGS}/keys`, shows: 'WWWW' },
  { route: `${SETTINGS}/webhooks`, shows: 'No webhooks yet' },
  { route: `${SETTINGS}/audit`, shows: 'Create card' },

  { route: PROJECT, press: ['New card'], shows: 'Title' },
  { route: PROJECT, press: ['Plan'], shows: 'Goal' },
  { route: PROJECT, press: [/^Answer/], shows: MARKUP },
  { route: PROJECT, key: 'Control+K', shows: 'Go to' },
  { route: PROJECT, key: '?', shows: 'Anywhere' },
  { route: CARD, card: 'ODD-4', press: ['More actions', 'Park'], shows: 'wait for' },
  { route: '/fleet', press: ['New runner'], shows: 'Make a token' },
  { route: '/fleet', press: [/^Account/, 'Telegram'], shows: 'Telegram' },
  { route: SETTINGS, press: ['Remove project'], shows: 'to confirm' },
  { route: `${SETTINGS}/environment`, press: ['New service'], shows: 'Ready command' },
  { route: `${SETTINGS}/workflow`, press: ['New column'], shows: 'Name' },
  { route: `${SETTINGS}/workflow/playbooks`, press: ['New playbook'], shows: 'Prompt' },
  { route: `${SETTINGS}/agents`, press: ['New agent'], shows: 'Name' },
  { route: `${SETTINGS}/secrets`, press: ['New secret'], shows: 'Value' },
  { route: `${SETTINGS}/keys`, press: ['New key'], shows: 'Role' },
  { route: `${SETTINGS}/keys`, press: ['Revoke'], shows: 'Cancel' },
  { route: `${SETTINGS}/webhooks`, press: ['New webhook'], shows: 'URL' },
];

let installation, browser, page;

beforeAll(async () => {
  installation = await startInstallation();
  browser = await launchBrowser(installation);
  page = await browser.signedIn({ reducedMotion: 'reduce' });
  await fillProject();
  await page.goto('/fleet');
}, 240_000);

afterAll(async () => {
  await browser?.close();
  await installation?.close();
});

/** A released card, a question, a report, a parked card and an archived one, all in odd text. */
async function fillProject() {
  const call = (method, request) => callAs(page, method, { project: 'ODD', ...request });
  const cards = (method, request) => callAs(page, `board.v1.${method}`, request);
  const reaches = (card, column) =>
    eventually(
      async () => expect(await cards('CardService/GetCard', { card })).toMatchObject({ column }),
      120_000,
    );
  const add = (fields) =>
    call('board.v1.CardService/CreateCard', { title: ODD_LINE, description: ODD_TEXT, ...fields });

  const agent = await agentScript(new URL('odd-agent.js', import.meta.url));
  const files = { 'agent.mjs': agent, 'odd.txt': ODD_TEXT };
  const { folder } = await createRepository(join(installation.folder, 'odd'), { files });
  await installation.cli(
    ...['project', 'create', 'ODD', '--repo', folder, '--preset', 'team', '--auto-merge'],
    ...[
      '--name',
      `שלום ${'W'.repeat(50)}`,
      '--agent-command',
      'node agent.mjs',
      '--check',
      'cat odd.txt',
    ],
    ...['--env', `${'W'.repeat(100)}=${ODD_LINE}`, '--deny-host', `${'w'.repeat(60)}.test`],
  );
  await add({ column: 'todo', type: 'chore' });
  await add({ column: 'todo', criteria: [ODD_LINE] });
  await add({ column: 'todo', type: 'analysis' });
  await add({ type: 'epic' });
  await add({ parent: 'ODD-4', dependencies: ['ODD-2'] });
  await add({});
  await cards('WorkService/ParkCard', { card: 'ODD-5', reason: ODD_LINE });
  await cards('CardService/ArchiveCard', { card: 'ODD-6' });
  await cards('ConversationService/CreateComment', { card: 'ODD-1', text: ODD_TEXT, note: true });
  const name = 'W'.repeat(60);
  await call('gateway.v1.KeyService/CreateKey', { name });
  await call('fleet.v1.SecretService/SetSecret', {
    name,
    value: 'made-up-value',
    jobs: ['deploy'],
  });
  await reaches('ODD-1', 'human_uat');
  await cards('CardService/MoveCard', { card: 'ODD-1', column: 'done' });
  await reaches('ODD-1', 'released');
  await reaches('ODD-2', 'blocked');
  await reaches('ODD-3', 'analysis_review');
  await installation.cli('project', 'try', 'ODD');
}

async function open({ route, shows, card = 'ODD-1', press = [], key }: Visit) {
  const href = route
    .replace('$project', 'ODD')
    .replace('$card', card)
    .replace('$agent', 'qa-agent');
  await page.setViewportSize({ width: 1440, height: 900 });
  // Loading the app afresh is slow, but leaves no dialog open.
  if (await page.getByRole('dialog').count()) await page.goto(href);
  else await page.evaluate(`__TSR_ROUTER__.navigate(${JSON.stringify({ href })})`);
  for (const name of press) {
    await button(page, name).or(page.getByRole('menuitem', { name })).first().click();
  }
  if (key) {
    await button(page, 'New card').waitFor();
    await page.keyboard.press(key);
  }
  const scope = press.length > 0 || key ? page.getByRole('dialog') : page;
  await see(scope, shows);
}

/** Scripts fit some parts to the window, a frame or more after it has changed. */
async function expectUndamagedAt(width) {
  await page.setViewportSize({ width, height: 900 });
  await page.evaluate(
    'new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))',
  );
  await eventually(async () => expect([width, await damageTo(page)]).toEqual([width, []]), 10_000);
}

it('has a visit for every route', async () => {
  const routes = await page.evaluate('Object.keys(__TSR_ROUTER__.routesByPath)');
  expect(new Set(VISITS.map(({ route }) => route))).toEqual(new Set(routes));
});

const nameOf = ({ route, press = [], key }: Visit) => [route, ...press, key].join(' ').trim();

it.each(VISITS.map((visit) => [nameOf(visit), visit] as const))(
  'passes axe in both themes, and holds odd text at both widths: %s',
  async (_, visit) => {
    await open(visit);
    await expectAccessible(page);
    await expectUndamagedAt(1440);
    await expectUndamagedAt(390);
  },
);

it('would notice damage', async () => {
  const broken = await browser.visitor();
  await broken.setContent(
    '<p style="width: 99px; font-size: 40px"><span></span> and more</p><b data-injected>',
  );
  await broken.locator('span').evaluate((span, text) => span.append(text), ODD_LINE);
  const kinds = (await damageTo(broken)).map((damage) => damage.split(':')[0]);
  expect(kinds).toEqual([
    'Became markup',
    'Scrolls sideways',
    'Sticks out of',
    'Turns round the rest of',
  ]);
});

it('has thrown nothing on the way, and asked nothing of another host', async () => {
  expect(await browser.closePages()).toEqual([]);
});
