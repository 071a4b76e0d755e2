import { Activity, JobState, Result } from '#contracts/dispatcher/v1/job';
import { person, service, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const unconfirmed = (words) => ({ reason: 'UNCONFIRMED', message: expect.stringContaining(words) });
const texts = async (card) => (await board.history(card)).map(({ text }) => text);

async function running(project, fields = {}) {
  const card = await board.add(project, { column: 'in_progress', ...fields });
  return { card, round: await board.nextRound(card) };
}

describe('a person is asked first', () => {
  it('before half the work of a removed column merges', async () => {
    const project = await board.project({ autoMerge: true });
    const { card, round } = await running(project);
    await board.editWorkflow(project, ({ columns }) => columns.splice(2, 1), {
      successors: { in_progress: 'finished' },
    });
    await round.end({ result: Result.STOPPED, commit: 'a1' });
    await board.pullRequest(card, 'a1');
    await board.shows(card, {
      waiting: { reason: 'unfinished' },
      needs: 'member',
      pullRequest: { unfinished: true },
    });
    await expect(board.as(service).confirmMerge({ card, commit: 'a1' })).rejects.toThrow(
      'no longer wants',
    );
    await expect(api.mergeCard({ card })).rejects.toMatchObject(unconfirmed('round 1 was stopped'));
    await api.mergeCard({ card, confirmed: true });
    await until(() => board.changes.get(card).mergeCommit === 'a1');
  });

  it('before Merge, Accept or a move to done drops their drafts', async () => {
    const card = await board.finished(await board.project());
    board.drafts.set(card, 2);
    for (const act of [
      () => api.mergeCard({ card }),
      () => api.acceptCard({ card, merge: true }),
      () => api.acceptCard({ card, merge: false }),
      () => api.moveCard({ card, column: 'completed' }),
    ]) {
      await expect(act()).rejects.toMatchObject(unconfirmed('2 draft comments'));
    }
    expect((await board.get(card)).column).toBe('finished');
    expect((await api.moveCard({ card, column: 'completed', confirmed: true })).column).toBe(
      'completed',
    );
  });

  it('before a move forward drops their drafts, but not before a move back', async () => {
    const card = await board.add(await board.project({ preset: 'team' }), { column: 'todo' });
    await (await board.nextRound(card)).end();
    await board.shows(card, { column: 'code_review' });
    board.drafts.set(card, 1);
    await expect(api.moveCard({ card, column: 'ready_for_qa' })).rejects.toMatchObject(
      unconfirmed('a draft comment'),
    );
    expect((await api.moveCard({ card, column: 'backlog' })).column).toBe('backlog');
  });

  it("before Merge overrules a colleague's rejection of the same commit", async () => {
    const card = await board.finished(await board.project());
    await board.as({ ...person('member'), name: 'Tester' }).requestChanges({ card, text: 'No.' });
    await (await board.nextRound(card)).end({ commit: 'a1' });
    await board.shows(card, { column: 'finished', waiting: { reason: 'rejected' } });
    await expect(api.mergeCard({ card })).rejects.toMatchObject(unconfirmed('rejected by Tester'));
  });

  it('before an epic with open children is accepted', async () => {
    const project = await board.project();
    const card = await board.add(project, { type: 'epic' });
    const child = await board.add(project, { parent: card });
    await expect(api.acceptCard({ card })).rejects.toMatchObject(unconfirmed(`${child} under it`));
    expect((await api.acceptCard({ card, confirmed: true })).column).toBe('completed');
  });
});

describe('what a restored board finds in the repository', () => {
  it('raises its numbers, and completes once the cards that have merged', async () => {
    const project = await board.project();
    const { card, round } = await running(project);
    const [open, namesake] = [await board.finished(project), await board.add(project)];
    const merge = async (key) => ({
      card: key,
      cardUid: (await board.get(key)).uid,
      commit: `${key}-commit`,
    });
    const merges = [
      await merge(card),
      await merge(open),
      { ...(await merge(namesake)), cardUid: 'other' },
    ];
    board.surveys.set(project, { lastCard: 7, merges });
    await board.restart();

    await expect(round.tools.getBrief({})).rejects.toThrow('was stopped before it began');
    expect(await board.add(project)).toBe(`${project}-8`);
    expect(await board.get(card)).toMatchObject({ column: 'completed', waiting: undefined });
    expect((await board.get(namesake)).column).toBe('to_do');
    await until(() => board.changes.get(open).branch === '');

    await api.moveCard({ card: open, column: 'to_do' });
    await board.restart();
    await board.add(project);
    expect((await board.get(open)).column).toBe('to_do');
  });

  it('is no branch to go on from, unless the card made it', async () => {
    const { card, round } = await running(await board.project());
    expect(round.job).toMatchObject({
      cardUid: (await board.get(card)).uid,
      round: { newBranch: true },
    });
    await round.end({ result: Result.FAILED, branchTaken: true });
    const next = await board.nextRound(card);
    expect(next.job.round.branch).toBe(`${round.job.round.branch}-v2`);
    expect(await texts(card)).toContainEqual(
      expect.stringContaining('that this card did not make'),
    );
    await next.report({ state: JobState.RUNNING, progress: { commit: 'a1' } });
    await until(() => !board.jobsOf(card)[0].round.newBranch);
  });
});

describe('a runaway or silent agent', () => {
  it("can neither comment without end, nor push a person's words out of the brief", async () => {
    const { card, round } = await running(await board.project());
    await api.createComment({ card, text: 'Never touch the billing tables.', note: true });
    const comment = (n) =>
      round.tools.createComment({ card, text: `Step ${n}: ${'x'.repeat(30_000)}` });
    for (let n = 1; n <= 20; n++) await comment(n);
    await expect(comment(21)).rejects.toThrow('at most 20 comments');
    const { text } = await round.tools.getBrief({});
    expect(text.match(/Never touch|Step \d+/g)).toEqual(['Never touch', 'Step 19', 'Step 20']);
  });

  it('parks a family for the rounds that began, until a person acts on any of it', async () => {
    const project = await board.project();
    const parent = await board.add(project, { type: 'epic' });
    const add = () => board.add(project, { parent, column: 'in_progress' });
    const [first, second, third] = [await add(), await add(), await add()];
    await board.testbed.query(
      `UPDATE board.cards SET family_rounds = family_rounds + 199 WHERE key = '${parent}'`,
    );
    const fourth = await add();
    expect(await board.get(fourth)).toMatchObject({
      parking: undefined,
      round: { phase: 'queued' },
    });

    await board.nextRound(first);
    for (const card of [second, third, fourth])
      await board.shows(card, { parking: { reason: 'loop' } });
    await api.runCard({ card: second });
    await board.shows(third, { parking: undefined, round: { phase: 'queued' } });
  });

  it('needs a person while it shows no output, and can be stopped', async () => {
    const { card, round } = await running(await board.project());
    const report = (silentSince?) =>
      round.report({
        state: JobState.RUNNING,
        progress: { activity: Activity.RUNNING, silentSince },
      });
    await report(new Date('2027-01-05T14:02:30Z'));
    await board.shows(card, {
      waiting: { message: expect.stringContaining('no output since 2027-01-05 14:02 UTC') },
      needs: 'member',
      actions: ['stop'],
    });
    await report();
    await board.shows(card, { waiting: undefined, needs: undefined, round: { phase: 'running' } });
  });
});

it('answers a comment with what it did', async () => {
  const card = await board.finished(await board.project());
  const { commentEffect } = await board.get(card);
  expect(commentEffect).toMatchObject({ agent: undefined, action: 'request_changes' });
  expect((await api.createComment({ card, text: 'Hello.' })).effect).toEqual(commentEffect);
});
