import { afterRecheck, afterReport, decide, whyNotPossible } from '#workflow';
import { Board } from './board.js';
import { edited } from './workflows.js';

const RED = { canRerun: true, baseBranch: 'main' };

/** A card whose work has finished, with these facts about it. */
function finished(checks, facts = {}) {
  const card = new Board(edited('simple'), { autoMerge: true }).add().run();
  return card
    .begin()
    .push()
    .finish()
    .checks(checks, { ...RED, ...facts });
}

const refusalOf = ({ situation }) => whyNotPossible('recheck', situation, decide(situation));
const recheck = (card) => card.edit({ state: afterRecheck(card.situation) });

function endFix(card, commit) {
  const [round] = card.begin().live;
  const next = afterReport(card.situation, round, { phase: 'finished', commit });
  Object.assign(round, next.round);
  return card.edit({ state: next.state });
}

describe('a failing base', () => {
  test.each([
    ['pending', 'checks', /unless main, which is being checked/],
    ['failed', 'base_failed', /fails on main itself.*presses Run/],
    ['mended', 'checks', /brought up to date/],
  ])('that is %s starts no fix round', (base, reason, sentence) => {
    const card = finished('failed', { base });
    expect(card).toMatchObject({ live: [], reason, sentence: expect.stringMatching(sentence) });
    expect(card.facts({ base: 'passed' }).live).toMatchObject([{ cause: 'fix' }]);
  });

  test('does not hold up the fix of a conflict', () => {
    expect(finished('failed', { base: 'failed', conflict: true }).live).toHaveLength(1);
  });

  test('gives way to Run, until the card has been green', () => {
    const card = finished('failed', { base: 'failed' }).run();
    expect(card.build('failed').live).toMatchObject([{ cause: 'fix' }]);
    card.begin().push().finish().checks('passed', { base: undefined });
    expect(card.checks('failed', { base: 'failed' }).reason).toBe('base_failed');
  });

  test('gives way to Run if it cannot be checked', () => {
    const card = finished('failed', { base: 'pending', problem: 'It cannot be checked out.' });
    expect(card.sentence).toMatch(/cannot be checked out.*press Run/);
    expect(card.actions).toContain('run');
    expect(card.run().live).toMatchObject([{ cause: 'fix' }]);
  });

  test('does not give way to a Run that lifts a Stop', () => {
    expect(finished('failed', { base: 'failed' }).stop().run().reason).toBe('base_failed');
  });
});

test.each([
  ['pending', {}],
  ['failed', { base: 'pending' }],
])('a refused host starts no fix round while the checks are %s', (checks, facts) => {
  const card = finished(checks, { ...facts, problem: 'Allow it.', hostRefused: true });
  expect(card).toMatchObject({ live: [], reason: 'host_refused', sentence: 'Allow it.' });
  expect(card.actions).toEqual(expect.arrayContaining(['recheck', 'stop']));
});

describe('a fix round', () => {
  test.each(['c1', undefined])('that reports the commit %s gets one recheck', (commit) => {
    const card = endFix(finished('failed'), commit);
    expect(card).toMatchObject({ live: [], reason: 'checks' });
    expect(card.state.recheck).toEqual({ number: 1, base: false });
    expect(card.facts({ seenRechecks: 1 }).live).toMatchObject([{ cause: 'fix' }]);
  });

  test('that pushes a commit gets none', () => {
    expect(endFix(finished('failed'), 'c2').state.recheck).toBeUndefined();
  });

  test('gets none if no check can be run again', () => {
    expect(endFix(finished('failed', { canRerun: false }), 'c1').live).toHaveLength(1);
  });
});

describe('a recheck', () => {
  test('gives a card no more fix rounds, and lets it go on if it passes', () => {
    const card = finished('failed').build('failed').build('failed').build('failed');
    expect(recheck(card).reason).toBe('checks');
    expect(refusalOf(card).reason).toBe('checking');
    expect(card.facts({ seenRechecks: 1 })).toMatchObject({ reason: 'loop', live: [] });
    recheck(card).facts({ seenRechecks: 2, checks: 'passed' });
    expect(card).toMatchObject({ merging: card.tip, state: { recheck: { number: 2 } } });
  });

  test.each([
    ['nothing_to_check', () => new Board(edited('simple')).add()],
    ['running', () => finished('failed')],
    ['unfinished', () => finished('failed').stop()],
    ['no_checks', () => finished('none', { canRerun: false })],
    ['forge_checks', () => finished('passed', { canRerun: false })],
    ['merged', () => finished('passed').land()],
  ])('is refused for the reason %s', (reason, card) => {
    expect(refusalOf(card()).reason).toBe(reason);
  });
});
