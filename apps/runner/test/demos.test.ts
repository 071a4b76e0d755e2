import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { commitFiles, createRepository, scratchFolder } from '#testing';
import { readOutputs } from '../src/demos/recorder-sandbox.js';
import { Mirror } from '../src/repositories/mirror.js';

let scratch;
beforeEach(async () => (scratch = await scratchFolder()));
afterEach(() => scratch.remove());

it("follows no link among a recording's outputs", async () => {
  const result = {
    status: 'passed',
    warnings: [],
    durationMs: 1,
    otherFormats: [],
    screenshots: [],
  };
  const [out, elsewhere] = [join(scratch.path, 'out'), join(scratch.path, 'result.json')];
  await mkdir(out);
  await writeFile(elsewhere, JSON.stringify(result));
  for (const name of ['result.json', 'video.mp4']) await symlink(elsewhere, join(out, name));

  expect(await readOutputs(out)).toBeUndefined();
  expect(await readdir(out)).toEqual([]);
  expect(await readOutputs(scratch.path)).toEqual(result);
});

it('fetches a commit whose branch was deleted', async () => {
  const origin = await createRepository(join(scratch.path, 'origin'));
  await origin.run(['checkout', '--detach']);
  const commit = await commitFiles(origin, { 'page.css': 'h1 {}' });
  await origin.run(['checkout', 'main']);
  const remote = { url: origin.folder, authorization: async () => undefined };
  const { signal } = new AbortController();
  const mirror = new Mirror(join(scratch.path, 'mirror'), remote, signal, () => undefined);

  await mirror.fetch();
  expect(await mirror.has(commit)).toBe(false);
  await mirror.fetchCommit(commit);
  expect(await mirror.has(commit)).toBe(true);
});
