import { readFile } from 'node:fs/promises';
import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, lift, openDialog, pick, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });

async function openEditor(key, preset, path = 'workflow') {
  const page = await app.openProject(key, '--preset', preset);
  await page.goto(`/projects/${key}/settings/${path}`);
  return page;
}

async function alongside(page) {
  const other = await app.browser.signedIn();
  await other.goto(page.url());
  return other;
}

const saved = async (page, project) =>
  (await callAs(page, 'board.v1.WorkflowService/GetWorkflow', { project })).workflow;
const savedColumn = async (page, project, slug) =>
  (await saved(page, project)).columns.find((column) => column.slug === slug);
const expectSoon = (read, expected) =>
  eventually(async () => expect(await read()).toMatchObject(expected));
const addCard = (page, project, card) =>
  callAs(page, 'board.v1.CardService/CreateCard', { project, title: 'A card', ...card });
const getCard = (page, card) => callAs(page, 'board.v1.CardService/GetCard', { card });
const flag = (page, name) => page.getByRole('group', { name, exact: true });
const flip = (page, name) => flag(page, name).getByRole('switch').click();
const dialog = (page, name) => page.getByRole('dialog', { name });
const nameField = (page) => page.getByRole('textbox', { name: 'Name' });

describe('columns', () => {
  test('a refused flag goes back, with the reason beside it until the remedy is applied', async () => {
    const page = await openEditor('A', 'flow', 'workflow?column=draft');
    await flip(page, 'Merges PR');
    await see(flag(page, 'Merges PR').getByRole('alert'), 'Merges PR, so it must be protected');
    expect(await flag(page, 'Merges PR').getByRole('switch').isChecked()).toBe(false);
    expect((await savedColumn(page, 'A', 'draft')).flags).toEqual([]);

    await flip(page, 'Protected');
    await flip(page, 'Merges PR');
    await expectSoon(() => savedColumn(page, 'A', 'draft'), { flags: ['protected', 'merges_pr'] });
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('one is added, renamed under its old slug, tagged, restricted and reordered', async () => {
    const page = await openEditor('B', 'simple', 'workflow?column=finished');
    await button(page, 'New column').click();
    await nameField(dialog(page, 'New column')).fill('On staging');
    await button(page, 'Create').click();
    const panel = page.getByRole('region', { name: 'On staging' });
    await panel.getByRole('checkbox', { name: 'Inbox' }).click();
    await panel.getByLabel('Runner tags').fill('GPU');
    await page.keyboard.press('Enter');
    await nameField(panel).fill('Staged');
    await page.keyboard.press('Enter');
    await expectSoon(() => savedColumn(page, 'B', 'on_staging'), {
      name: 'Staged',
      tags: ['gpu'],
      moves: ['to_do', 'in_progress', 'finished', 'completed'],
    });

    await lift(button(page, 'Reorder Staged'));
    await see(page, 'Staged is column 5 of 6.');
    await page.keyboard.press('ArrowDown');
    await see(page, 'Staged is column 6 of 6.');
    await page.keyboard.press('Space');
    await expectSoon(async () => (await saved(page, 'B')).columns[5], { slug: 'on_staging' });
  });

  test('removing one asks where its cards go, shows the dry run, and repoints playbooks', async () => {
    const page = await openEditor('C', 'flow', 'workflow?column=backlog');
    await addCard(page, 'C', { column: 'backlog' });
    await button(page, 'Remove column').click();
    expect(await page.getByRole('combobox', { name: 'Its cards go to' }).inputValue()).toBe(
      'To Do',
    );
    await button(page, 'Remove').click();
    const dryRun = dialog(page, 'Apply this change?');
    await see(dryRun, 'Starts a read round');
    await button(dryRun, 'Cancel').click();
    expect((await getCard(page, 'C-1')).column).toBe('backlog');

    await button(page, 'Remove').click();
    await button(dryRun, 'Apply').click();
    await expectSoon(() => getCard(page, 'C-1'), { column: 'to_do' });
    const { playbooks } = await saved(page, 'C');
    expect(playbooks.find(({ from }) => from === 'breakdown').to).toBe('to_do');
    await page.getByRole('link', { name: /^Backlog/ }).waitFor({ state: 'detached' });
  });

  test('its cards may go elsewhere than what led into it', async () => {
    const page = await openEditor('J', 'team', 'workflow?column=human_uat');
    await addCard(page, 'J', { column: 'human_uat' });
    await button(page, 'Remove column').click();
    await pick(page, 'Its cards go to', 'Backlog');
    // Nothing leads to a done column unless somebody chooses that.
    expect(await button(page, 'Remove').isDisabled()).toBe(true);
    await pick(page, 'Playbooks and moves that led into it now lead to', 'Done');
    await button(page, 'Remove').click();
    await button(dialog(page, 'Apply this change?'), 'Apply').click();
    await expectSoon(() => getCard(page, 'J-1'), { column: 'backlog' });
    const { playbooks } = await saved(page, 'J');
    expect(playbooks.find(({ from }) => from === 'pm_uat').to).toBe('done');
  });
});

test('WIP limits, the birth column and the review chain apply at once', async () => {
  const page = await openEditor('D', 'flow', 'workflow/rules');
  await page.getByLabel('Epics').fill('0');
  await page.keyboard.press('Enter');
  await see(page.getByRole('alert'), 'Write a whole number from 1 up');
  await eventually(async () => expect(await page.getByLabel('Epics').inputValue()).toBe(''));
  await page.getByLabel('Stories and bugs').fill('4');
  await pick(page, 'New cards', 'Backlog');
  await button(page, 'New stage').click();
  await page.getByRole('menuitem', { name: 'In Review' }).click();
  await page.getByRole('checkbox', { name: 'Task' }).click();
  await expectSoon(() => saved(page, 'D'), {
    wip: { stories: 4 },
    newCards: 'backlog',
    reviewChain: [{ column: 'in_review', types: ['story', 'bug'] }],
  });
});

describe('two editors at once', () => {
  const openPlaybook = (page) =>
    openDialog(
      page
        .getByRole('listitem', { name: 'qa-agent from Ready for QA' })
        .getByRole('button')
        .first(),
    );
  const qa = async (page) =>
    (await saved(page, 'E')).playbooks.find(({ agent }) => agent === 'qa-agent');

  test('the second to save a playbook is told, keeps their text, and may replace the first', async () => {
    const first = await openEditor('E', 'team', 'workflow/playbooks');
    const second = await alongside(first);
    for (const page of [first, second]) await openPlaybook(page);
    await second.getByLabel('Prompt').fill('Second');
    await first.getByLabel('Prompt').fill('First');
    await first.getByLabel('Time limit').fill('99999');
    await button(first, 'Save').click();
    await see(first, 'it must be 10080 or less');
    await first.getByLabel('Time limit').fill('30');
    await button(first, 'Save').click();
    await expectSoon(() => qa(first), { prompt: 'First' });

    await see(second, 'Prompt: First');
    expect(await button(second, 'Save').isDisabled()).toBe(true);
    expect((await qa(first)).prompt).toBe('First');
    await button(second, 'Replace theirs').click();
    await expectSoon(() => qa(first), { prompt: 'Second', timeLimitMinutes: 30 });
  });

  test('changes to different things both hold, and one overtaken on its way is refused', async () => {
    const first = await openEditor('F', 'flow');
    const second = await alongside(first);
    await nameField(second).fill('Ideas');
    await flip(first, 'WIP');
    await expectSoon(() => savedColumn(first, 'F', 'draft'), { flags: ['wip'] });

    const overtake = async (route) => {
      await flip(first, 'Protected');
      await expectSoon(() => savedColumn(first, 'F', 'draft'), { flags: ['wip', 'protected'] });
      await route.continue();
    };
    await second.route('**/ApplyWorkflow', overtake, { times: 1 });
    await nameField(second).press('Enter');
    await see(second.getByRole('alert'), 'Someone else changed the project');
    await button(second, 'Try again').click();
    await expectSoon(() => savedColumn(first, 'F', 'draft'), {
      name: 'Ideas',
      flags: ['wip', 'protected'],
    });
  });
});

describe('the file', () => {
  const editor = (page) => page.getByRole('textbox', { name: 'Workflow file' });

  test('a wrong one is refused with its line, and applies once it is mended', async () => {
    const page = await openEditor('G', 'flow', 'workflow/yaml');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download').click(),
    ]);
    const text = await readFile(await download.path(), 'utf8');
    const line = text.split('\n').indexOf('    to: in_review') + 1;
    const wrong = text.replace('to: in_review', 'to: nowhere').replaceAll('\n', '\r\n');
    const file = { name: 'wrong.yaml', mimeType: 'text/yaml', buffer: Buffer.from(wrong) };
    await page.locator('[type=file]').setInputFiles(file);
    await see(page.getByRole('alert'), `Line ${line}: There is no column "nowhere"`);
    await button(page, `Line ${line}:`).click();
    const rest = await editor(page).evaluate((area) => area.value.slice(area.selectionStart));
    expect(rest).toMatch(/^ +to: nowhere/);

    await addCard(page, 'G', { column: 'backlog', title: 'Waiting' });
    await editor(page).fill(text.replace('from: to_do', 'from: backlog'));
    await button(page, 'Check').click();
    await see(page.getByRole('list', { name: 'Dry run' }), 'G-1 Waiting');
    await button(page, 'Apply').click();
    await button(dialog(page, 'Apply this change?'), 'Apply').click();
    await see(page, 'Applied.');
    await expectSoon(() => getCard(page, 'G-1'), { round: { kind: 'read' } });
  });

  test('an edit outlives a reload, and does not silently undo a later change', async () => {
    const page = await openEditor('H', 'flow', 'workflow/yaml');
    await editor(page).fill((await editor(page).inputValue()).replace('name: Draft', 'name: Mine'));
    const other = await alongside(page);
    await other.getByRole('link', { name: 'Columns' }).click();
    await flip(other, 'WIP');
    await expectSoon(() => savedColumn(page, 'H', 'draft'), { flags: ['wip'] });

    await page.reload();
    await button(page, 'Apply').click();
    await see(page.getByRole('alert'), 'Someone else changed');
    await button(page, 'Replace theirs').click();
    await see(page, 'Applied.');
    expect(await savedColumn(page, 'H', 'draft')).toMatchObject({ name: 'Mine', flags: [] });
  });
});

test('an agent is added, given a command and a column, and removed with its playbook', async () => {
  const page = await openEditor('I', 'team', 'agents/qa-agent');
  await see(page, 'Required');
  expect(await button(page, 'Remove agent').count()).toBe(0);
  await page.getByRole('link', { name: 'Agents' }).click();
  await button(page, 'New agent').click();
  await nameField(page).fill('Docs Writer');
  await button(page, 'Create').click();

  await pick(page, 'Program', 'command');
  await button(page, 'Save').click();
  await see(page, 'so it needs a command');
  const command = page.getByRole('textbox', { name: 'Command' });
  expect(await command.getAttribute('aria-invalid')).toBe('true');
  await command.fill('true');
  await button(page, 'Save').click();
  await see(page, 'Saved.');

  await page.getByRole('link', { name: 'Columns' }).click();
  await openDialog(button(page, 'New playbook'));
  await pick(page, 'To', 'Code Review');
  await button(page, 'Save').click();
  await see(page, 'code_review is not among the moves of Todo');
  await pick(page, 'Working in', 'In Progress');
  await button(page, 'Save').click();
  await dialog(page, 'New playbook').waitFor({ state: 'detached' });
  await page.getByRole('checkbox', { name: 'Analysis' }).click();
  await button(page, 'More for docs-writer from Todo').click();
  await page.getByRole('menuitem', { name: 'List first' }).click();
  await expectSoon(async () => (await saved(page, 'I')).playbooks[0], {
    agent: 'docs-writer',
    working: 'in_progress',
    types: ['epic', 'story', 'task', 'bug', 'chore'],
  });

  await button(page, 'Remove agent').click();
  await button(page, 'Remove').click();
  await page.getByRole('list', { name: 'Agents' }).waitFor();
  expect(JSON.stringify(await saved(page, 'I'))).not.toContain('docs-writer');
});
