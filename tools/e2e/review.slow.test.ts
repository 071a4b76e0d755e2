import { join } from 'node:path';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';
import { Connection } from '#rpc';
import {
  bash,
  boardTool,
  createRepository,
  eventually,
  finishing,
  provideClaude,
  startInstallation,
  startScriptedModel,
} from '#testing';

let model, installation, connection;
beforeAll(async () => {
  model = await startScriptedModel();
  installation = await startInstallation({ env: model.env });
  await provideClaude(installation.home);
  const { token } = await installation.cli('key', 'create', 'watcher');
  connection = new Connection(installation.grpc, { peer: 'Yardmaster', token });
}, 600_000);
afterAll(async () => {
  connection.close();
  await installation.close();
  await model.stop();
});

const comesTo = (read, expected) =>
  eventually(async () => expect(await read()).toMatchObject(expected), 90_000);
const reaches = (card, expected) =>
  comesTo(() => connection.client(CardServiceDefinition).getCard({ card }), expected);
const evidence = (card) => connection.client(VerdictServiceDefinition).getEvidence({ card });

/** Reviewers run side by side, so each role has a script of its own. */
function playByRole(scripts) {
  const next = (conversation) => {
    const step = scripts[/# Your role: ([\w-]+)/.exec(conversation)[1]].shift();
    return typeof step === 'function' ? step(conversation) : step;
  };
  model.play(
    ...Object.values(scripts)
      .flat()
      .map(() => next),
  );
}

const DONE = { say: 'Done.' };
const judged = (met) => [{ number: 1, met, reason: 'Read the file.' }];
const approving = [
  boardTool('verdict', { decision: 'approve', summary: 'Sound.', criteria: judged(true) }),
  DONE,
];

it('team: has Claude Code reject, rework and approve a card, and scores an overturned approval', async () => {
  await createRepository(join(installation.folder, 'team'));
  await installation.cli(
    'project',
    'create',
    'T',
    '--repo',
    'team',
    '--preset',
    'team',
    '--check',
    'true',
  );
  const finding = { severity: 'blocking', text: 'It is one short.', file: 'answer', line: 1 };
  const verdict = { summary: 'Not yet.', findings: [finding], criteria: judged(false) };
  const ifTold = (words, step) => (conversation) =>
    conversation.includes(words) ? step : bash('false');
  playByRole({
    'backend-developer': [
      bash('echo 41 > answer && git add answer && git commit -qm Answer'),
      ...finishing('Wrote it.'),
      ifTold('answer:1: It is one short.', boardTool('read_findings')),
      ifTold('security-agent approved', bash('echo 42 > answer && git commit -qam Correct')),
      ...finishing('Corrected it.'),
    ],
    'system-architect': [
      boardTool('verdict', { ...verdict, decision: 'approve' }),
      ifTold('You cannot approve', boardTool('verdict', { ...verdict, decision: 'reject' })),
      DONE,
      ...approving,
    ],
    'security-agent': [...approving, ...approving],
    'qa-agent': [...approving],
    'product-manager': [...approving],
  });
  await installation.cli(
    'card',
    'add',
    'T',
    'Answer',
    '--column',
    'todo',
    '--criterion',
    'It says 42',
  );

  await reaches('T-1', { column: 'human_uat' });
  const approval = (agent, outdated = false) => ({ agent, decision: 'approve', outdated });
  await comesTo(() => evidence('T-1'), {
    verdicts: [
      { ...approval('product-manager'), column: 'PM UAT' },
      {
        ...approval('qa-agent'),
        column: 'In QA',
        criteria: [{ criterion: 'It says 42', met: true }],
      },
      approval('security-agent'),
      approval('system-architect'),
      approval('security-agent', true),
      { agent: 'system-architect', decision: 'reject', findings: [finding], outdated: true },
    ],
  });
  expect((await installation.raw(['card', 'diff', 'T-1'])).stdout).toContain('+42');
  const { stdout } = await installation.raw(['card', 'evidence', 'T-1']);
  expect(stdout).toMatch(/passed[^]*qa-agent approved[^]*On older work:[^]*blocking answer:1/);

  await installation.cli('project', 'set', 'T', '--human-review');
  playByRole({
    'backend-developer': [
      bash('echo hi > greeting && git add greeting && git commit -qm Greet'),
      ...finishing('Wrote it.'),
      ifTold('Too curt.', boardTool('ask', { question: 'How polite?' })),
      DONE,
    ],
    'system-architect': [...approving],
    'security-agent': [...approving],
  });
  await installation.cli(
    'card',
    'add',
    'T',
    'Greet',
    '--column',
    'todo',
    '--criterion',
    'It greets',
  );
  const approved = { verdict: 'approve' };
  await reaches('T-2', { column: 'code_review', rounds: [{}, approved, approved] });
  await installation.cli('card', 'request-changes', 'T-2', 'Too curt.');

  await reaches('T-2', { questions: [{ text: 'How polite?' }] });
  await comesTo(
    () => installation.cli('agent', 'scorecard', 'T'),
    [
      { agent: 'backend-developer', judgedCards: 2, firstTimePasses: 0, rejectionsReceived: 2 },
      { agent: 'product-manager', rounds: 1, overturnedApprovals: 0, costUsd: expect.any(Number) },
      { agent: 'qa-agent', overturnedApprovals: 0 },
      { agent: 'security-agent', approvalsGiven: 3, overturnedApprovals: 1 },
      { agent: 'system-architect', approvalsGiven: 2, rejectionsGiven: 1, overturnedApprovals: 1 },
    ],
  );
}, 400_000);
