import { writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSettings } from '../../src/settings.js';

let home;
beforeAll(async () => (home = await mkdtemp(join(tmpdir(), 'settings-'))));
afterAll(() => rm(home, { recursive: true }));

function read(text, flags?) {
  writeFileSync(join(home, 'runner.json'), text);
  return readSettings(home, flags);
}

test.each([
  '{"checkSlots": 1, "tags": ["GPU"]}',
  '\uFEFF{\r\n"checkSlots": 1,\r\n"tags": ["GPU"]\r\n}\r\n',
  '{"CHECK_SLOTS": 1, "Tags": [" GPU "]}',
])('%j reads as the clean file does', (text) => {
  expect(read(text)).toMatchObject({ slots: 4, checkSlots: 1, tags: ['GPU'] });
});

test('flags that were given win, and a path starts from the home folder', () => {
  expect(
    read('{"slots": 8, "name": "mill", "ca": "ca.pem"}', { slots: 0, name: undefined }),
  ).toMatchObject({ slots: 0, name: 'mill', ca: join(home, 'ca.pem') });
});

test.each([
  ['{"slot": 1}', /"slot" is not a setting; use one of .*slots/],
  ['{"slots": 1, "Slots": 2}', /"slots" is set twice/],
  ['{"slots": -1}', /"slots" must be a whole number from 0/],
  ['{"tags": ["a", "b c"]}', /"tags\[1\]" must be a tag/],
  ['{"url": "https://yard"}', /"url" must be HOST:PORT/],
  ['{"slots": 1,}', /is not JSON .*trailing commas/],
  ['{"limits": {"memoryMb": 8}}', /"limits.memoryMb" must be a whole number from 32 .* or 0/],
  ['{"limits": {"processes": "9"}}', /"limits.processes" must be a whole number from 16/],
  ['{"readable": "/opt"}', /"readable" must be a list/],
  ['{"readable": ["tools"]}', /shown "tools" .* is not an absolute path/],
  ['{"readable": ["/no/such"]}', /does not exist/],
  ['{"readable": ["~"]}', /holds the whole home folder/],
  ['{"readable": ["/"]}', /holds the whole home folder/],
  ['{"readable": ["/dev"]}', /would replace a folder of the sandbox's own/],
  ['[]', /must be one object/],
])('%s is refused', (text, sentence) => expect(() => read(text)).toThrow(sentence));
