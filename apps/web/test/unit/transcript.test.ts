import { plainText } from '../../src/transcript/terminal-text.js';
import {
  EMPTY_WINDOW,
  extended,
  MOST_CHARACTERS,
  MOST_ENTRIES,
  sizeOf,
} from '../../src/transcript/transcript-window.js';

const event = (kind, value) => ({ content: { case: kind, value } });
const call = (fields) => event('toolCall', { edits: [], ...fields });

test('pieces of text join, a tool call is updated in place, and a plan replaces the last', () => {
  const { entries, plan, cut } = extended(EMPTY_WINDOW, [
    event('agentText', 'Hel'),
    event('plan', { steps: [{ text: 'Old' }] }),
    event('agentText', 'lo'),
    call({ id: 'a', title: 'npm test', status: 'pending' }),
    event('notice', 'One.'),
    event('notice', 'Two.'),
    call({ id: 'a', status: 'failed', output: 'No' }),
    event('plan', { steps: [{ text: 'New' }] }),
  ]);
  expect(entries).toMatchObject([
    { kind: 'agentText', text: 'Hello' },
    { kind: 'tool', title: 'npm test', status: 'failed', output: 'No' },
    { text: 'One.' },
    { text: 'Two.' },
  ]);
  expect(plan).toEqual([{ text: 'New' }]);
  expect(cut).toBe(false);
});

test.each([
  ['lines', () => event('output', `${'x'.repeat(9999)}\n`)],
  ['one endless line', () => event('output', 'x'.repeat(10_000))],
  ['small tool calls', (index) => call({ id: `${index}`, title: 'ls' })],
  ['large tool calls', (index) => call({ id: `${index}`, output: 'x'.repeat(100_000) })],
])('a transcript of %s stays bounded and keeps its end', (_name, eventAt) => {
  let window = EMPTY_WINDOW;
  for (let index = 0; index < 1500; index++) window = extended(window, [eventAt(index)]);
  window = extended(window, [event('notice', 'The end.')]);
  const size = window.entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
  expect(size).toBeLessThanOrEqual(MOST_CHARACTERS);
  expect(window.entries.length).toBeLessThanOrEqual(MOST_ENTRIES);
  expect(window.entries.at(-1)).toMatchObject({ text: 'The end.' });
  expect(window.cut).toBe(true);
});

test.each([
  ['\x1b[1;31mfailed\x1b[0m', 'failed'],
  ['\x1b]8;;file:///a\x1b\\link\x1b]8;;\x07', 'link'],
  ['10%\r\x1b[2K100%\r\nnext', '100%\nnext'],
  ['cut off \x1b[3', 'cut off'],
  ['\x1b(Bbell\x07\tand [0m', 'bell\tand [0m'],
])('terminal output %j reads %j', (output, text) => expect(plainText(output)).toBe(text));
