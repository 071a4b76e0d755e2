import { open, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually, scratchFolder } from '#testing';
import { limitLog } from '../src/server.js';

test('a full log is emptied under the server that keeps it open', async () => {
  const folder = await scratchFolder();
  const log = join(folder.path, 'server.log');
  const server = await open(log, 'a');
  let exit;
  limitLog(log, new Promise((resolve) => (exit = resolve)), 50);

  await server.write(Buffer.alloc(11 * 2 ** 20));
  await eventually(async () => expect((await stat(log)).size).toBe(0));
  exit();
  await server.write('later\n');

  expect(await readFile(log, 'utf8')).toBe('later\n');
  expect((await stat(`${log}.previous`)).size).toBe(11 * 2 ** 20);
  await server.close();
  await folder.remove();
});
