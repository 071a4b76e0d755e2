import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { LineCommentServiceDefinition } from '#contracts/review/v1/line_comment';
import {
  agentScript,
  createRepository,
  eventually,
  startInstallation,
  toolCommand,
} from '#testing';

let installation;
beforeAll(async () => (installation = await startInstallation()));
afterAll(() => installation.close());

const show = (card) => installation.card(card);
const reaches = (card, expected) =>
  eventually(async () => expect(await show(card)).toMatchObject(expected), 90_000);

it('flow: breaks an epic down, pulls its parts along, and builds them in dependency order', async () => {
  const files = { 'agent.mjs': await agentScript(new URL('flow-agent.js', import.meta.url)) };
  const git = await createRepository(join(installation.folder, 'flow'), { files });
  const options = ['--agent-command', 'node agent.mjs', '--check', 'test -s built', '--auto-merge'];
  await installation.cli(
    'project',
    'create',
    'F',
    '--repo',
    'flow',
    '--preset',
    'flow',
    ...options,
  );
  await installation.cli(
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
    (await installation.cli('card', 'history', card)).flatMap(({ move }) => move?.cause ?? []);
  expect(await causes('F-1')).toEqual(['epic', 'express', 'epic', 'playbook', 'close']);
  expect(await causes('F-3')).toEqual(['under', 'playbook', 'playbook', 'merge']);
  expect(await causes('F-4')).toEqual(['parent_pulls', 'playbook', 'playbook', 'merge']);
}, 120_000);

it('team: reworks a rejected card, takes it through every stage, merges and releases it', async () => {
  const agent = `case $YARDMASTER_ROUND_KIND in
    work) if grep -q 'Say please'; then echo please; else echo now; fi > manners ;;
    review) grep -q please manners || { echo 'Say please'; exit 1; }; echo edited > manners ;;
  esac`;
  const git = await createRepository(join(installation.folder, 'team'));
  const options = ['--preset', 'team', '--agent-command', agent, '--check', 'true'];
  await installation.cli('project', 'create', 'T', '--repo', 'team', ...options);
  await installation.cli(
    'card',
    'add',
    'T',
    'Ask',
    '--column',
    'todo',
    '--assign',
    'frontend-developer',
  );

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
  await installation.cli('card', 'move', 'T-1', 'done');
  await reaches('T-1', { column: 'released', release: 'v1', pullRequest: { state: 'merged' } });
  expect(await git.run(['show', 'main:manners'])).toBe('please');
}, 120_000);

it("simple: makes a command's exit code a review step's verdict, and sends line comments back", async () => {
  await createRepository(join(installation.folder, 'simple'));
  const command = `case $YARDMASTER_ROUND_KIND in
    work) { echo now; grep -o -e 'Say please' -e 'Say thanks' || true; } > manners ;;
    review) grep -q please manners || { echo 'Say please'; exit 1; } ;;
  esac`;
  await installation.cli('project', 'create', 'S', '--repo', 'simple', '--agent-command', command);
  const workflow = parse((await installation.raw(['workflow', 'export', 'S'])).stdout);
  workflow.agents.push({ ...workflow.agents[0], name: 'reviewer' });
  workflow.playbooks.push({
    kind: 'review',
    agent: 'reviewer',
    from: 'in_progress',
    to: 'finished',
    prompt: 'Mind the manners.',
  });
  await writeFile(join(installation.folder, 'simple.yaml'), stringify(workflow));
  await installation.cli('workflow', 'apply', 'S', 'simple.yaml');
  await installation.cli('card', 'add', 'S', 'Ask');
  await expect(installation.cli('card', 'request-changes', 'S-1', 'Too soon.')).rejects.toThrow(
    'S-1',
  );
  await installation.cli('card', 'run', 'S-1');

  await reaches('S-1', { column: 'finished' });
  await eventually(async () =>
    expect((await installation.cli('card', 'evidence', 'S-1')).verdicts).toMatchObject([
      { agent: 'reviewer', decision: 'approve', findings: [], outdated: false },
      { findings: [{ severity: 'blocking', text: '    Say please' }], outdated: true },
    ]),
  );

  const { commit } = await installation.cli('card', 'evidence', 'S-1');
  const draft = { card: 'S-1', file: 'manners', line: 1, commit, text: 'Say thanks' };
  await installation.call(LineCommentServiceDefinition, (comments) =>
    comments.createLineComment(draft),
  );
  await installation.cli('card', 'request-changes', 'S-1');
  await eventually(async () =>
    expect((await installation.raw(['card', 'diff', 'S-1'])).stdout).toContain('+Say thanks'),
  );
}, 120_000);

it('team: lets no agent finish an analysis before it has saved a report', async () => {
  const agent = [
    `${toolCommand('finish', { summary: 'Too soon' })} 2>&1 | grep -q 'has no report' || exit 2`,
    toolCommand('attach_report', { html: '<p>Use an index.</p>' }),
    toolCommand('finish', { summary: 'Reported' }),
  ].join('\n');
  await createRepository(join(installation.folder, 'analysis'));
  const options = ['--preset', 'team', '--agent-command', agent];
  await installation.cli('project', 'create', 'A', '--repo', 'analysis', ...options);
  await installation.cli('card', 'add', 'A', 'Search', '--type', 'analysis', '--column', 'todo');
  await reaches('A-1', { column: 'analysis_review', rounds: [{ summary: 'Reported' }] });
}, 120_000);
