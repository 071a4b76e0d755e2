import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchFolder } from '#testing';
import { LogFile } from '../src/processes/log-file.js';

test('a log keeps its latest lines, in two files of bounded size', async () => {
  const { path, remove } = await scratchFolder();
  const log = new LogFile(join(path, 'a.log'), 4);

  for (const line of '1234567') log.append(Buffer.from(`${line}\n`));

  const files = (await readdir(path)).map((name) => readFile(join(path, name), 'utf8'));
  expect(await Promise.all(files)).toEqual(['7\n', '5\n6\n']);
  await remove();
});
