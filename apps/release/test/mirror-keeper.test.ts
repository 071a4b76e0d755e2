import { readdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';
import { eventually } from '#testing';
import { openReleaseYard } from './release-yard.js';

let release;
beforeAll(async () => (release = await openReleaseYard({ YARDMASTER_RETENTION_SWEEP_MS: '200' })));
afterAll(() => release.yard.close());

it('packs a mirror, and drops only old commits that no branch holds', async () => {
  const project = await release.project();
  const head = await project.card().work({ file: 'work' });
  const git = new Git(join(release.yard.home, 'release', `${project.key}.git`));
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
  let old, recent;
  await release.whileDown(async () => {
    old = await stray('Old', 91);
    for (let count = 0; count < 30; count++) recent = await stray(`Recent ${count}`, 89);
    await run(['prune-packed']);
  });

  await eventually(async () => expect((await packs()).length).toBeLessThanOrEqual(2));
  const kept = await Promise.all([head, recent, old].map((commit) => git.resolve(commit)));
  expect(kept).toEqual([head, recent, undefined]);
});
