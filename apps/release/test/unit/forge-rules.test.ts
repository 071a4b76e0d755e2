import { missingChecks, withForgeChecks } from '../../src/checks/forge-checks.js';
import { fieldsOf, trailersOf } from '../../src/pull-requests/description.js';
import { dueForReading } from '../../src/pull-requests/poll-budget.js';

describe("a forge's checks", () => {
  const timing = { graceMs: 30, deadlineMs: 100 };
  it.each([
    ['none', [], 10, 'pending'],
    ['none', [], 50, 'none'],
    ['none', ['passed'], 10, 'pending'],
    ['none', ['passed'], 50, 'passed'],
    ['none', ['running', 'failed'], 10, 'failed'],
    ['pending', ['passed'], 50, 'pending'],
    ['failed', ['passed'], 50, 'failed'],
    ['passed', [], 50, 'passed'],
  ])('beside our own, %s, and %j at age %d, are %s', (checksState, states, age, sum) => {
    const reported = states.map((state) => ({ name: 'ci', state }));
    const forgeChecks = [...reported, ...missingChecks(reported, [], age, timing)];
    expect(withForgeChecks({ checksState, forgeChecks, readTime: new Date() })).toBe(sum);
  });

  it('are pending until they have been read', () => {
    expect(withForgeChecks({ checksState: 'passed', forgeChecks: [] })).toBe('pending');
  });
});

it('reads every one of 500 waiting heads in an hour, and no more often for being woken', () => {
  const works = Array.from({ length: 500 }, () => ({
    change: { revision: 1, settledRevision: 1 },
    pull: { state: 'open', checksState: 'pending', readTime: null },
  }));
  let readings = 0;
  for (let second = 0; second < 3600; second += 2) {
    const now = Date.UTC(2026, 0, 1, 0, 0, second);
    for (const { pull } of dueForReading(works, 30_000, now)) {
      pull.readTime = new Date(now);
      readings++;
    }
  }
  expect(works.filter(({ pull }) => !pull.readTime)).toEqual([]);
  expect(readings).toBe(1200);
});

it("keeps a card's text from mentioning, closing, skipping or escaping anything", () => {
  const text = '@all fixes #1, GH-2, !3 and https://forge.example/o/r/issues/4 [skip ci]';
  const change = { project: 'C', card: 'C-1', title: `WIP:\n${text}`, summary: `\`\`\`\n${text}` };
  const { title, description } = fieldsOf({ change: { ...change, subject: '' }, pull: {} });
  expect(title + description).not.toMatch(/@all|#1|GH-2|!3|https:\/\/|\[skip/);
  expect(title.replaceAll('\u2060', '')).toBe(`C-1: WIP: ${text}`);
  expect(description).toMatch(/\n````text\n```\n.*\n````\n/);
});

it.each(['WIP: fixes #1', '[wip] x', 'Draft: x'])('lets no template make "%s" act', (subject) => {
  const { title } = fieldsOf({ change: { project: 'C', card: 'C-1', subject }, pull: {} });
  expect(title).not.toMatch(/^\[?(wip|draft)|#1/i);
  expect(title.replaceAll('\u2060', '')).toBe(subject);
});

it('keeps a trailer on one line and harmless, but for its address', () => {
  const trailers = ['Requested-by: @all\nfixes #1 <ada@example.com>', 'Requested-by: [skip ci]'];
  expect(trailersOf({ trailers }).map((line) => line.replaceAll('\u2060', '_'))).toEqual([
    'Requested-by: @_all fixes #_1 <ada@example.com>',
    'Requested-by: [_skip ci]',
  ]);
});

it('links to the demo video once the card has one', () => {
  const change = { project: 'C', card: 'C-1', title: 'Restyle', subject: '' };
  const describe = (hasDemo) =>
    fieldsOf({ change: { ...change, hasDemo }, pull: {} }, 'https://yard.example').description;
  expect(describe(true)).toContain('(https://yard.example/projects/C/cards/C-1/demo)');
  expect(describe(false)).not.toContain('demo');
});
