import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRepository, eventually, startInstallation } from '#testing';

let yard;
beforeAll(async () => (yard = await startInstallation()));
afterAll(() => yard.close());

const show = (card) => yard.cli('card', 'show', card);
const reaches = (card, expected) =>
  eventually(async () => expect(await show(card)).toMatchObject(expected), 90_000);

it('flow: breaks an epic down, pulls its parts along, and builds them in dependency order', async () => {
  const files = { 'agent.mjs': await readFile(new URL('flow-agent.js', import.meta.url), 'utf8') };
  const git = await createRepository(join(yard.folder, 'flow'), { files });
  const options = ['--agent-command', 'node agent.mjs', '--check', 'test -s built', '--auto-merge'];
  await yard.cli('project', 'create', 'F', '--repo', 'flow', '--preset', 'flow', ...options);
  await yard.cli(
    'card',
    'add',
    'F',
    'A shop',
    '--type',
    'epic',
    '--column',
    'breakdown',
    '--pre-approved',
  );

  await reaches('F-1', { column: 'done' });
  expect(await git.run(['show', 'main:built'])).toBe('table\npage\nbasket\ncheckout');
  expect(await show('F-1')).toMatchObject({
    criteria: ['One can pay for a basket'],
    rollup: { done: 3, total: 3 },
    rounds: [{ agent: 'planner' }],
  });
  const causes = async (card) =>
    (await yard.cli('card', 'history', card)).flatMap(({ move }) => move?.cause ?? []);
  expect(await causes('F-1')).toEqual(['epic', 'express', 'epic', 'playbook', 'close']);
  expect(await causes('F-3')).toEqual(['under', 'playbook', 'playbook', 'merge']);
  expect(await causes('F-4')).toEqual(['parent_pulls', 'playbook', 'playbook', 'merge']);
}, 120_000);

it('team: reworks a rejected card, takes it through every stage, and merges it in Done', async () => {
  const agent = `case $YARDMASTER_ROUND_KIND in
    work) if grep -q 'Say please'; then echo please; else echo now; fi > manners ;;
    review) grep -q please manners || { echo 'Say please'; exit 1; }; echo edited > manners ;;
  esac`;
  const git = await createRepository(join(yard.folder, 'team'));
  const options = ['--preset', 'team', '--agent-command', agent, '--check', 'true'];
  await yard.cli('project', 'create', 'T', '--repo', 'team', ...options);
  await yard.cli('card', 'add', 'T', 'Ask', '--column', 'todo', '--assign', 'frontend-developer');

  await reaches('T-1', { column: 'human_uat' });
  expect(
    (await show('T-1')).rounds.map(({ agent, verdict }) => `${agent} ${verdict ?? 'works'}`),
  ).toEqual([
    'frontend-developer works',
    'system-architect reject',
    'security-agent reject',
    'frontend-developer works',
    'system-architect approve',
    'security-agent approve',
    'qa-agent approve',
    'product-manager approve',
  ]);
  await yard.cli('card', 'move', 'T-1', 'done');
  await reaches('T-1', { column: 'done', pullRequest: { state: 'merged' } });
  expect(await git.run(['show', 'main:manners'])).toBe('please');
}, 120_000);
