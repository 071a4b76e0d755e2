import { key, member, Refused, startingKey } from './card.js';
import { flow, playbook, simple, team } from './workflows.js';

const DAY = 86_400_000;

function repeat(times, card, act) {
  for (let done = 0; done < times; done++) act(card);
  return card;
}

const fail = (card) => card.end('failed', card.live[0], { summary: 'No key.' }).board.pass(DAY);
const rejectAndRework = (card) => card.build().reject().finish();
const working = () => flow().add({ column: 'in_progress' });

test('a question parks the card once its round is over, and the answer resumes the agent', () => {
  const card = working().begin().ask().finish();
  expect([card.column, card.parkedFor]).toEqual(['in_progress', 'answer']);
  expect(card.answer().running).toEqual(['work developer']);
});

test('a round that waits for an exclusive resource parks the card, and stays queued', () => {
  const card = simple({}, playbook(0, { exclusive: 'phone' }))
    .add()
    .run();
  card.report(card.live[0], { waitsForResource: true });
  expect([card.parkedFor, card.sentence]).toEqual(['resource', expect.stringContaining('phone')]);
  expect(card.report(card.live[0], { waitsForResource: false }).parkedFor).toBeNull();
});

test('a person parks a card, and no comment brings it back', () => {
  const card = working().begin().park('legal');
  expect([card.running, card.sentence]).toEqual([[], expect.stringContaining('(legal)')]);
  expect(card.comment().parkedFor).toBe('person');
  expect(card.run().running).toEqual(['work developer']);
});

test('a round with no outcome does not advance the card, and is tried after a growing pause', () => {
  const card = working();
  for (const pause of [1000, 2000]) {
    card.end('ended').board.pass(pause - 1);
    expect([card.column, card.reason]).toEqual(['in_progress', 'retry']);
    card.board.pass(1);
    expect(card.running).toEqual(['work developer']);
  }
});

test('a reviewer that failed is tried again while the other is still at work', () => {
  const card = team().add({ column: 'code_review' }).end('failed');
  card.board.pass(1000);
  expect(card.running).toHaveLength(2);
});

describe.each([
  ['3 rounds in a row had no outcome (No key)', 3, working, fail],
  [
    'The checks have failed after 3 fix rounds',
    3,
    () => working().build('failed'),
    (card) => card.build('failed'),
  ],
  ['The work has been rejected 3 times', 3, () => team().add({ column: 'todo' }), rejectAndRework],
  ['The card has had 30 rounds', 30, working, (card) => card.begin().comment(key).finish()],
])('the loop limit "%s"', (sentence, times, given, act) => {
  const parked = () => repeat(times, given(), act);

  test('parks the card, and not earlier', () => {
    expect(repeat(times - 1, given(), act).running).toHaveLength(1);
    expect([parked().parkedFor, parked().sentence]).toEqual([
      'loop',
      expect.stringContaining(sentence),
    ]);
  });

  test('is lifted by Run, and by no comment, assignment or key', () => {
    const card = parked().comment(member).comment(key);
    card.assign(card.board.workflow.agents.at(1).name, key);
    expect(Refused.by(() => card.run(startingKey))).toBe('parked');
    expect([card.parkedFor, card.running]).toEqual(['loop', []]);
    expect(card.run().running).toHaveLength(1);
  });
});

test("a person's move lifts a loop limit, and their comment before it starts the count anew", () => {
  expect(repeat(3, working(), fail).move('to_do', member).running).toEqual(['read analyst']);
  expect(repeat(2, repeat(2, working(), fail).comment(), fail).parkedFor).toBeNull();
});

describe('a failure that needs a person', () => {
  const sentence = `The round left ${'many '.repeat(500)}files; delete them, then press Run.`;

  test.each([
    ['Run', (card) => card.run()],
    ['a move', (card) => card.move('to_do', member)],
    ['a comment', (card) => card.comment()],
  ])("outlasts any pause and a key's comment, and is cleared by %s", (_, clear) => {
    const card = working().failForGood(sentence).comment(key);
    card.board.pass(DAY);
    expect([card.parkedFor, card.sentence, card.running]).toEqual(['intervention', sentence, []]);
    expect([clear(card).parkedFor, card.running.length]).toEqual([null, 1]);
  });

  test('is not cleared by a comment where comments start nothing', () => {
    const card = simple().add().run().failForGood(sentence).comment();
    expect([card.parkedFor, card.actions]).toEqual([
      'intervention',
      expect.arrayContaining(['run']),
    ]);
  });

  test('lets the other reviewer finish', () => {
    const card = team().add({ column: 'code_review' }).failForGood(sentence);
    card.board.pass(DAY);
    expect(card.running).toHaveLength(1);
    expect(card.finish().parkedFor).toBe('intervention');
  });
});

test('fix rounds that turned the card green do not count', () => {
  const card = repeat(4, working().build(), (each) => each.checks('failed').build());
  expect([card.parkedFor, card.rounds.length]).toEqual([null, 5]);
});

test('200 rounds park a family, and Run works on each card after a person has acted on one', () => {
  const board = flow();
  const parent = board.add({ familyRounds: 200 });
  const [second, third] = [1, 2].map(() => board.add({ parent, column: 'to_do' }));
  expect(second.sentence).toContain('200 rounds');
  expect([second.run().running, third.run().running]).toEqual([['read analyst'], ['read analyst']]);
});

function awaitingRelease() {
  const card = working().build().land();
  return card.edit({
    shipment: { branch: card.state.branch, state: 'waiting', message: 'Soon.' },
  });
}

test.each([
  ['merged', () => working().build().land(), true],
  ['completed without its merge', () => working().build().move('done'), true],
  ['with nothing to release', () => team().add({ type: 'epic', column: 'done' }), true],
  ['waiting for its release', awaitingRelease, false],
])('a done card that is %s is archived after seven days: %#', (_, given, archived) => {
  const card = given();
  card.board.pass(7 * DAY - 1);
  expect(card.archived).toBe(false);
  card.board.pass(1);
  expect(card.archived).toBe(archived);
});

test.each([
  ['Git failed; nothing was removed, so run the card again.', 'Git failed; nothing was removed'],
  [
    'It exited with 1; read its transcript, then run the card again.',
    'It exited with 1; read its transcript',
  ],
  ['It broke; look at the runner and run the card again.', 'It broke; look at the runner'],
  ['It exited with 9; run the card again.', 'It exited with 9'],
])('nobody is told to run a card that is tried again anyway: %s', (summary, cause) => {
  const card = working();
  expect(card.end('failed', card.live[0], { summary }).sentence).toBe(
    `The last round had no outcome (${cause}); it is tried again shortly.`,
  );
});
