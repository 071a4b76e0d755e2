import { readdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { commit, Rig, succeeds, WAIT } from './rig.js';

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  await rig.startRunner();
});
afterAll(() => rig.close());

const asNew = (cardUid = 'one') => ({ newBranch: true, job: { cardUid } });
const TAKEN = { result: Result.FAILED, branchTaken: true };

async function takeName(card) {
  await rig.repository.run(['branch', card.branch]);
  return card.pushByHand({ theirs: '1' });
}

describe('a branch that the card did not make', () => {
  test('is not started from', async () => {
    const card = rig.card();
    const theirs = await takeName(card);
    const round = card.round(commit('mine'), asNew());
    expect(await round.ended()).toMatchObject(TAKEN);
    expect([await card.head(), round.progress?.commit]).toEqual([theirs, undefined]);
  });

  test('is not merged in if it appears while the agent works, whose work is then saved', async () => {
    const card = rig.card();
    const round = card.round(`${WAIT}; ${commit('mine')}`, asNew());
    await round.running();
    const theirs = await takeName(card);
    await card.release();
    expect(await round.ended()).toMatchObject(TAKEN);
    expect([await card.head(), round.progress.commit]).toEqual([theirs, undefined]);

    const { savedRef } = await succeeds(
      card.round('true', { ...asNew(), branch: `${card.branch}-v2` }),
    );
    expect([savedRef, await card.files(savedRef)]).toEqual([
      expect.stringMatching(/_one$/),
      ['mine'],
    ]);
  });
});

test('a branch that the worktree pushed is its own, though the board has not heard of that', async () => {
  const card = rig.card();
  await succeeds(card.round('echo 1 >first', asNew()));
  await card.pushByHand({ added: '1' });
  await succeeds(card.round(commit('second'), asNew()));
  expect(await card.files()).toEqual(['added', 'first', 'second']);
});

test('the worktree of another card with the same key is put aside', async () => {
  const card = rig.card();
  await card.round('echo half >half; exit 3', asNew('old')).ended();
  const { notes } = await succeeds(card.round(commit('whole'), asNew('new')));
  expect([await card.files(), await card.savedRefs()]).toEqual([['whole'], []]);
  const [, kept] = /It is kept in (.+) there\./.exec(notes.join('\n'));
  expect(await readdir(kept)).toContain('half');
});

test('a round that has been silent for 15 minutes is reported, until it prints again', async () => {
  const card = rig.card();
  const round = card.round(`echo begun; ${WAIT}; echo back; ${WAIT}`);
  await round.printed('begun');
  await round.running();
  expect(round.progress.silentSince).toBeUndefined();

  await rig.stopRunner();
  const since = new Date(Math.floor(Date.now() / 1000 - 16 * 60) * 1000);
  const folder = join(rig.home, 'runner/attempts', round.id);
  for (const file of await readdir(folder)) await utimes(join(folder, file), since, since);
  await rig.startRunner();
  expect(await until(() => round.progress.silentSince)).toEqual(since);
  await card.release();
  await until(() => !round.progress.silentSince);
  await card.release();
  await succeeds(round);
});
