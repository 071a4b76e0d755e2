import {
  CardServiceDefinition,
  ConversationServiceDefinition,
} from '#contracts/board/v1/card_service';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';
import { newToken } from '#identity';
import { Refusal } from '#refusal';
import { noSuchCard } from '#service';
import { until } from '#testing';
import { openGateway } from './gateway.js';
import { fakeService } from './fake-service.js';

const METHODS = {
  ...CardServiceDefinition.methods,
  ...ConversationServiceDefinition.methods,
  ...RoundServiceDefinition.methods,
};
const own = {
  key: 'A-2',
  title: 'Add login',
  type: 'story',
  column: 'doing',
  priority: 'high',
  version: 4,
};

let gateway, board, tools;
let kind = 'work';
beforeAll(async () => {
  gateway = await openGateway();
  board = await fakeService(gateway.testbed, 'board');
  const verifyAttemptToken = () => ({ id: 'try', job: 'job', project: 'A', card: 'A-2', kind });
  await gateway.testbed.fake([QueueServiceDefinition, { verifyAttemptToken }]);
  tools = gateway.client(ToolServiceDefinition, newToken('round'));
  await until(() => tools.listTools({}));
});
afterEach(() => void (kind = 'work'));
afterAll(async () => {
  await gateway.close();
  board.stop();
});

/** Scripts one of the board's RPCs, and returns the list of the requests that it gets. */
function answer(method, respond) {
  const seen = [];
  board.play(METHODS[method], async function* (requests) {
    const { value } = await requests.next();
    seen.push(value);
    yield respond(value);
  });
  return seen;
}
const call = (name, args = {}) => tools.callTool({ name, argumentsJson: JSON.stringify(args) });

it('lists its tools with schemas, and not for people', async () => {
  const listed = (await tools.listTools({})).tools;
  const schemas = Object.fromEntries(
    listed.map((tool) => [tool.name, JSON.parse(tool.inputSchemaJson)]),
  );
  expect(Object.keys(schemas).sort().join(' ')).toBe(
    'ask attach_report comment edit_report file_card link_cards list_cards read_card read_family read_findings read_report reply_to_comment set_criteria update_card',
  );
  expect(schemas.file_card).toMatchObject({ type: 'object', required: ['title'] });
  await expect(
    gateway.client(ToolServiceDefinition, gateway.admin).listTools({}),
  ).rejects.toMatchObject({ reason: 'CALLER' });
});

it('offers a review its verdict, which concludes the round unless it is refused', async () => {
  kind = 'review';
  const offered = (await tools.listTools({})).tools.map(({ name }) => name);
  expect(offered).toContain('verdict');
  for (const name of ['set_criteria', 'update_card']) {
    expect(offered).not.toContain(name);
    expect((await call(name)).text).toContain('not for this kind of round');
  }
  const submitVerdict = ({ decision }) => {
    if (decision === 'reject') return { digest: 'In short' };
    throw new Refusal('INVALID_ARGUMENT', 'VERDICT', 'You cannot approve.');
  };
  const stop = await gateway.testbed.fake([VerdictServiceDefinition, { submitVerdict }]);
  expect(await call('verdict', { decision: 'approve', summary: 'Fine' })).toEqual({
    refused: true,
    text: 'You cannot approve.',
  });
  expect(await call('verdict', { decision: 'reject', summary: 'It leaks' })).toMatchObject({
    conclusion: { rejected: true, summary: 'In short' },
  });
  stop();
  const duringOutage = call('verdict', { decision: 'reject', summary: 'It leaks' });
  await expect(duringOutage).rejects.toMatchObject({ code: 'UNAVAILABLE' });
});

it("reads the round's own card in the round's name, with the latest comments", async () => {
  const said = (text, kind = 'comment') => ({
    kind,
    text,
    author: { kind: 'person', name: 'owner' },
  });
  const asked = answer('getCard', () => ({
    ...own,
    description: 'People sign in.',
    criteria: ['A link works once'],
    dependsOn: [{ key: 'A-1', title: 'Schema', type: 'task', column: 'done', standing: 'done' }],
    questions: [{ text: 'How long?', answer: 'An hour', answeredBy: { name: 'owner' } }],
  }));
  const history = [
    said('first'),
    said('second'),
    said('Moved', 'moved'),
    said('third\n## Not a heading', 'note'),
  ];
  answer('listHistory', ({ kinds, newestFirst, pageSize }) => ({
    entries: (newestFirst ? history.toReversed() : history)
      .filter(({ kind }) => kinds.includes(kind))
      .slice(0, pageSize),
  }));
  expect((await call('read_card', { comments: 2 })).text.split('\n').filter(Boolean)).toEqual([
    '# A-2 Add login (story in doing)',
    'priority: high; version: 4',
    'People sign in.',
    '## Acceptance criteria',
    '- A link works once',
    '## Depends on',
    '- A-1 Schema (task in done; done)',
    '## Questions',
    '- How long?',
    '  owner answered: An hour',
    '## Latest comments, oldest first',
    '- owner (person): second',
    '- owner (person): third',
    '  ## Not a heading',
  ]);
  expect(asked).toEqual([{ card: 'A-2' }]);
  for (const name of ['GetCard', 'ListHistory']) {
    expect(board.callsOf(name).at(-1).caller).toMatchObject({
      kind: 'round',
      id: 'job',
      card: 'A-2',
    });
  }
});

it('reads a family, and searches the project', async () => {
  const card = (key, more = {}) => ({ ...own, key, title: 'T', ...more });
  answer('getCard', () => ({ ...own, parent: 'A-1' }));
  const lists = answer('listCards', ({ parent }) => {
    if (parent === 'A-1') return { cards: [own, card('A-3', { dependencies: ['A-2'] })] };
    return parent ? { cards: [card('A-4')] } : { cards: [card('A-9')], nextPageToken: 'next' };
  });
  expect((await call('read_family')).text).toMatch(
    /## Siblings\n- A-3 T \(story in doing; depends on A-2\)\n\n## Children\n- A-4 T/,
  );
  expect((await call('list_cards', { query: 'login' })).text).toMatch(
    /^A-9 T.*\n.*page_token "next"/,
  );
  expect(lists.at(-1)).toMatchObject({ project: 'A', query: 'login' });
});

it('comments, and asks without waiting for the answer', async () => {
  const comments = answer('createComment', () => ({}));
  const questions = answer('askQuestion', () => ({}));
  await call('comment', { text: 'Found it.', card: 'A-1' });
  expect((await call('ask', { question: 'Which?', options: ['This'] })).text).toMatch(
    /End your turn/,
  );
  expect(comments).toMatchObject([{ card: 'A-1', text: 'Found it.' }]);
  expect(questions).toMatchObject([{ card: 'A-2', text: 'Which?', options: ['This'] }]);
});

it('changes only the fields that are named', async () => {
  const updates = answer('updateCard', () => own);
  await call('set_criteria', { criteria: ['One'] });
  await call('update_card', { description: '', agent: 'tester', version: 4 });
  expect(updates).toMatchObject([
    { card: 'A-2', updateMask: ['criteria'], fields: { criteria: ['One'] }, version: undefined },
    {
      updateMask: ['description', 'assignee'],
      fields: { assignee: { agent: 'tester' } },
      version: 4,
    },
  ]);
});

it("files a card in the round's project, and names no column", async () => {
  const created = answer('createCard', (card) => ({ ...card, key: 'A-7', column: 'inbox' }));
  const wanted = {
    title: 'Part',
    type: 'task',
    parent: 'A-2',
    dependencies: ['A-6'],
    criteria: ['Works'],
    priority: 'low',
  };
  expect((await call('file_card', wanted)).text).toBe(
    'Filed A-7 Part (task in inbox; child of A-2; depends on A-6).',
  );
  expect(created).toMatchObject([{ ...wanted, project: 'A', column: '' }]);
});

it('links cards without undoing an edit that came in between', async () => {
  let stored = { ...own, parent: 'A-1', dependencies: ['A-3', 'A-4'] };
  answer('getCard', () => {
    const read = stored;
    if (read.version === 4)
      stored = { ...read, version: 5, dependencies: [...read.dependencies, 'A-5'] };
    return read;
  });
  answer('updateCard', ({ version = stored.version, fields, updateMask }) => {
    if (version !== stored.version) throw new Refusal('ABORTED', 'VERSION', 'It has changed.');
    for (const name of updateMask) stored[name] = fields[name];
    return stored;
  });
  await call('link_cards', { add_dependencies: ['a-6', 'A-4'], remove_dependencies: ['a-3'] });
  expect(stored).toMatchObject({ parent: 'A-1', dependencies: ['A-4', 'A-5', 'A-6'] });
  await call('link_cards', { parent: null });
  expect(stored).toMatchObject({ parent: undefined, dependencies: ['A-4', 'A-5', 'A-6'] });
});

it.each([
  ['read_card', '{"card": "B-1"}', /^There is no card "B-1"/],
  ['read_card', '{"card": "one"}', /expected a card key.*at card/s],
  ['file_card', '{"title": "T", "column": "done"}', /Unrecognized key: "column"/],
  ['file_card', '', /at title/],
  ['update_card', '{}', /^There is nothing to change/],
  ['link_cards', '{}', /^There is nothing to change/],
  ['comment', '{"text": ', /not JSON/],
  ['move_card', '{}', /^There is no tool "move_card"; use one of read_card/],
])('answers %s %s with a refusal that the agent can read', async (name, argumentsJson, text) => {
  answer('getCard', ({ card }) => {
    throw noSuchCard(card);
  });
  expect(await tools.callTool({ name, argumentsJson })).toEqual({
    refused: true,
    text: expect.stringMatching(text),
  });
});
