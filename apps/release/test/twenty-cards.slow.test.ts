import { TrainServiceDefinition } from '#contracts/release/v1/train';
import { admin, eventually, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterAll(() => release.testbed.close());

it('keeps the base green at every commit when twenty cards are approved at once', async () => {
  const check = '! test -e oil -a -e water && ! test -e fire -a -e ice';
  const project = await release.project({ check });
  const cards = Array.from({ length: 20 }, project.card);
  const files = {
    2: 'shared',
    9: 'shared',
    16: 'shared',
    4: 'oil',
    11: 'water',
    6: 'fire',
    18: 'ice',
  };
  for (const [index, card] of cards.entries())
    await card.work({ [files[index] ?? card.key]: card.key });
  await Promise.all(cards.map((card) => card.runCheck()));
  for (const card of cards) await card.shows({ checksState: 'passed' });
  await Promise.all(cards.map((card) => card.wantMerge()));

  const ended = ({ pull }) =>
    pull.state === 'merged' || pull.checksState === 'failed' || pull.conflicts.length > 0;
  await Promise.all(
    cards.map(async (card) => {
      await until(() => ended(card) || card.pull.checksState === 'pending', 100_000);
      if (!ended(card)) await card.runCheck();
      await until(() => ended(card), 15_000);
    }),
  );

  const left = cards.filter(({ pull }) => pull.state !== 'merged');
  expect(left.filter(({ pull }) => pull.conflicts.includes('shared'))).toHaveLength(2);
  expect(left.filter(({ pull }) => pull.checksState === 'failed')).toHaveLength(2);
  const line = (await project.origin.run(['rev-list', '--first-parent', 'main'])).split('\n');
  expect(line).toHaveLength(1 + 16);
  for (const commit of line) {
    const names = await project.origin.run(['ls-tree', '--name-only', commit]);
    expect(names).not.toMatch(/oil.*water|fire.*ice/s);
  }
  const reason = expect.stringMatching(/^(failed|conflict)$/);
  const train = release.testbed.client(TrainServiceDefinition, admin);
  await eventually(async () => {
    const { entries } = await train.getTrain({ project: project.key });
    expect(entries).toMatchObject(left.map(() => ({ reason, place: undefined })));
  }, 15_000);
}, 120_000);
