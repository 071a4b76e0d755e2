import { parseWorkflow } from '#workflow';
import { forPage } from '../../src/api/page-words.js';
import { numberCheck, numberIn } from '../../src/design/numbers.js';
import { plainProblem } from '../../src/workflow/changes/problem-words.js';

test.each([
  [
    'No runner is connected; start one with `yardmaster runner start`.',
    'No runner is connected; start one on the Fleet page.',
  ],
  [
    'It is gone; if it was renamed, run `yardmaster project set A --base BRANCH`, or else push it.',
    'It is gone; if it was renamed, change it on the page Settings › Repository, or else push it.',
  ],
  [
    'An owner can allow it with `yardmaster project set A --allow-host a.test`.',
    'An owner can allow it on the page Settings › Environment.',
  ],
  [
    'There is no card "A-9"; `yardmaster card list KEY` shows a project\'s cards.',
    'There is no card "A-9".',
  ],
  [
    'QA holds 2 cards; say where they go (on the command line, --move-cards qa=SLUG).',
    'QA holds 2 cards; say where they go.',
  ],
  [
    'No connected runner has the tag "gpu" (from the card); start one with `--tag gpu`, or remove the tag.',
    'No connected runner has the tag "gpu" (from the card); start one, or remove the tag.',
  ],
  ['Run `yardmaster agent install codex` there.', 'Run `yardmaster agent install codex` there.'],
])('a page rewords %s', (said, shown) => expect(forPage(said)).toBe(shown));

test("a workflow's problems are free of the validator's words", () => {
  const { problems } = parseWorkflow({
    columns: [{ name: '', slug: 'A B', role: 'boss', flags: 'done', tags: ['x'.repeat(65)] }],
    wip: { stories: 0, epics: 1.5 },
    agents: [{ name: 'a', required: 'yes', instructions: 7 }, 'b'],
    playbooks: [{ kind: 'work', agent: 'a', from: 'a', to: 'b', timeLimitMinutes: 99_999 }],
  });
  expect(problems.length).toBeGreaterThan(10);
  for (const { message } of problems) {
    expect(plainProblem(message)).not.toMatch(/expected|received|Too (big|small)|[<>]=|"\|"/);
  }
});

test.each([
  ['1000', 1000],
  [' 2.50 ', 2.5],
  ['2,5', 2.5],
  ['0.125', 0.125],
  ['', undefined],
])('"%s" is the number %s', (text, number) => {
  expect([numberCheck()(text), numberIn(text)]).toEqual([undefined, number]);
});

test.each(['1,000', '1.000', '1 000', '1,000.50', '1e3', '-1', '.', '0x10', '5 dollars'])(
  '"%s" is not guessed at',
  (text) => expect(numberCheck()(text)).toMatch(/write/i),
);
