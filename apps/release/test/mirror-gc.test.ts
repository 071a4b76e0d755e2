import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterAll(() => release.testbed.close());

it('packs a mirror, and drops only old commits that no branch holds and mirrors of no project', async () => {
  const project = await release.project();
  const head = await project.card().work({ file: 'work' });
  const git = project.mirror;
  const packs = async () =>
    (await readdir(join(git.folder, 'objects/pack'))).filter((name) => name.endsWith('.pack'));
  const run = async (args, input?) => (await git.run(args, { input })).trim();

  /** A commit on no branch, in a pack of its own, as a fetch leaves it. */
  async function stray(message, days) {
    const commit = await run(['commit-tree', `${head}^{tree}`, '-m', message]);
    const pack = await run(['pack-objects', 'objects/pack/pack'], `${commit}\n`);
    const time = new Date(Date.now() - days * 86_400_000);
    await utimes(join(git.folder, `objects/pack/pack-${pack}.pack`), time, time);
    return commit;
  }
  const orphan = join(git.folder, '..', 'GONE-1.git');
  let old, recent;
  await release.whileDown(async () => {
    old = await stray('Old', 91);
    for (let count = 0; count < 30; count++) recent = await stray(`Recent ${count}`, 89);
    await run(['prune-packed']);
    await mkdir(orphan);
  });

  await eventually(async () => expect((await packs()).length).toBeLessThanOrEqual(2));
  const kept = await Promise.all([head, recent, old].map((commit) => git.resolve(commit)));
  expect(kept).toEqual([head, recent, undefined]);
  await until(() => !existsSync(orphan));
});

it('does not keep every version of a large lock file whole', async () => {
  const lock = randomBytes(600_000).toString('hex').replace(/.{80}/g, '$&\n');
  const project = await release.project({ files: { lock } });
  const card = project.card();
  for (let version = 1; version <= 8; version++) await card.work({ lock: `${version}\n${lock}` });

  await eventually(async () => {
    const counts = await project.mirror.run(['count-objects', '--verbose']);
    const [loose, packed] = [...counts.matchAll(/^size(?:-pack)?: (\d+)/gm)].map(([, kib]) => +kib);
    // One version takes about 700 KiB.
    expect(loose + packed).toBeLessThan(2000);
  });
});
