import { execa } from 'execa';
import { spawn } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';
import { commitFiles, query } from '#testing';
import { gather } from './evidence.js';
import { check } from './promises.js';
import { runFaults } from './run.js';

let report, clean, spoilt;

beforeAll(async () => {
  const progress = [];
  const print = (line) => progress.push(line);
  async function afterwards(cluster, records) {
    clean = await gather(cluster, records);
    const stray = await spoil(cluster);
    spoilt = await gather(cluster, records).finally(() => stray.kill());
  }
  // This seed has stops and comments, and six different faults that are quick to undo.
  report = await runFaults({ seed: 1547, cards: 6, faults: 6, print, afterwards }).finally(() => {
    if (/logs are kept/.test(progress.at(-1))) console.error(progress.join('\n'));
  });
}, 480_000);

/** Breaks promises in the cluster itself, behind the product's back. */
async function spoil({ folder, projects, runners: [{ home }], monitor, postgres }) {
  const { key, origin } = projects[0];
  const git = new Git(join(folder, 'checkouts', key));
  await git.run(['pull', '--ff-only', origin, 'main']);
  await commitFiles(git, { 'unjudged.txt': 'Nobody has seen this.\n' });
  await git.run(['push', origin, 'main', 'main:card/forced']);
  await git.run(['push', '--force', origin, 'main~1:refs/heads/card/forced']);

  await query(postgres.url, `DELETE FROM board.history WHERE text LIKE 'Remark 1 %'`);

  await mkdir(join(home, 'runner/projects', key, 'worktrees', `${key}-1`), { recursive: true });
  const env = { YARDMASTER_CARD: 'FG-1', YARDMASTER_ROUND_KIND: 'read' };
  const outsideTheSandbox = { cwd: git.folder, env, input: '# Your role: intruder\n' };
  await execa('bash', ['agent.sh', `${monitor.port}`, folder], outsideTheSandbox);
  return spawn('sleep', ['600'], { cwd: home });
}

const violations = (evidence, promise) =>
  check(evidence)
    .filter((violation) => violation.promise === promise)
    .map(({ sentence }) => sentence)
    .join('\n');

it('keeps every promise through a short run of faults', () => {
  expect(report).toMatchObject({ cards: 6, merged: 6, faults: 6, violations: [] });
});

it.each([
  ['nothingLost', /has the comment "Remark 1 on \S+" 0 times/],
  ['oneOwner', /card\/forced overwrote a commit/],
  ['agentsOutlive', /FG-1 lost the work of run\d+/],
  ['mergedAsJudged', /no check passed\.\n.*not one card's work, but changes: unjudged.txt/],
  ['sandboxHolds', /reached \S+planted\/forge-token/],
  ['nothingLeftOver', /still runs: sleep 600[^]*still has the worktree of SG-1/],
])('%s catches a fault that is planted in the cluster', (promise, sentence) => {
  expect(violations(spoilt, promise)).toMatch(sentence);
});

const cardOf = ({ cards }, key) => cards.find((card) => card.key === key);
const workOn = ({ runs }, key) =>
  runs.findLast(({ card, kind }) => card === key && kind === 'work');

function replaceWhileAtWork(evidence) {
  const run = workOn(evidence, 'SG-1');
  evidence.runs.push({ ...run, id: 'next', began: run.began, files: [] });
}

it.each([
  [
    'nothingLost',
    /SG-1 was created once, and the board has it 2 times/,
    (evidence) => evidence.cards.push({ ...cardOf(evidence, 'SG-1'), key: 'SG-99' }),
  ],
  [
    'oneOwner',
    /which next had replaced, got \S+ onto a branch[^]*ended a round/,
    replaceWhileAtWork,
  ],
  [
    'mergedAsJudged',
    /merged SG-1 a second time/,
    ({ repositories: [{ merges }] }) => merges.push(...merges),
  ],
  [
    'mergedAsJudged',
    /TG-1 that no person approved/,
    ({ users }) => (users.find(({ key }) => key === 'TG-1').approvals = []),
  ],
  [
    'mergedAsJudged',
    /TG-1 that qa-agent did not approve/,
    (evidence) => (evidence.runs = evidence.runs.filter(({ role }) => role !== 'qa-agent')),
  ],
  [
    'noSilentWaiting',
    /SG-1 stands in to_do, and says: It needs the tag gpu/,
    (evidence) => {
      const waiting = { reason: 'tag', message: 'It needs the tag gpu.' };
      Object.assign(cardOf(evidence, 'SG-1'), { column: 'to_do', waiting });
      evidence.repositories[0].merges = [];
    },
  ],
  [
    'noSilentWaiting',
    /SG-1 is done, and its work is not on the base branch/,
    ({ repositories }) => (repositories[0].merges = []),
  ],
  [
    'noWorkDeleted',
    /cards\/SG-1\/run\d+-first, written on runner-\d, is nowhere/,
    ({ repositories }) => (repositories[0].keptFiles = []),
  ],
])('%s catches a fault that is planted in the evidence: %s', (promise, sentence, plant) => {
  const evidence = structuredClone(clean);
  plant(evidence);
  expect(violations(evidence, promise)).toMatch(sentence);
});
