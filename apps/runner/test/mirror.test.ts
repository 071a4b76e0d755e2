import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { commitFiles, createRepository, scratchFolder } from '#testing';
import { Mirror } from '../src/repositories/mirror.js';

let scratch;
beforeEach(async () => (scratch = await scratchFolder()));
afterEach(() => scratch.remove());

it('returns every branch after each fetch, changed or not, and no tag', async () => {
  const origin = await createRepository(join(scratch.path, "branch 'x' of origin"));
  const first = await origin.resolve('HEAD');
  const names = ["it's", 'größe/a\u00a0b', 'gone'];
  for (const name of names) await origin.run(['branch', name]);
  await origin.run(['tag', 'v1']);
  const remote = { url: origin.folder, authorization: async () => undefined };
  const { signal } = new AbortController();
  const mirror = new Mirror(join(scratch.path, 'mirror'), remote, signal, () => undefined);

  const all = new Map(['main', ...names].map((name) => [name, first]));
  expect(await mirror.fetch()).toEqual(all);
  expect(await mirror.fetch()).toEqual(all);

  all.set('main', await commitFiles(origin, { page: 'new' }));
  await origin.run(['branch', '--delete', 'gone']);
  all.delete('gone');
  expect(await mirror.fetch()).toEqual(all);

  // Git's writes to FETCH_HEAD are lost, as on a full disk.
  await rm(join(mirror.path, 'FETCH_HEAD'));
  await symlink('/dev/null', join(mirror.path, 'FETCH_HEAD'));
  expect(await mirror.fetch()).toEqual(all);
  all.set('main', await commitFiles(origin, { page: 'newer' }));
  expect(await mirror.fetch()).toEqual(all);
});
