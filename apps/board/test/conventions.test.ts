import { key, person, service, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const setBase = (card, baseBranch, caller = api) =>
  caller.updateCard({ card, fields: { baseBranch }, updateMask: ['base_branch'] });
const set = (project, settings, more = {}) =>
  api.updateProject({ project, settings, updateMask: Object.keys(settings), ...more });
const member = (project, name) => board.as({ ...person('member', project), name });

async function finished(project, fields = {}) {
  const card = await board.add(project, fields);
  await api.runCard({ card });
  await (await board.nextRound(card)).end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');
  await board.shows(card, { column: 'finished' });
  return card;
}

describe("a card's base branch", () => {
  it('reaches its jobs, its change and its children, and no agent chooses it', async () => {
    const project = await board.project();
    const card = await board.add(project, { baseBranch: ' release/1 ' });
    await api.runCard({ card });
    const round = await board.nextRound(card);
    expect(round.job.baseBranch).toBe('release/1');
    expect(round.brief).toContain('It merges into the branch release/1.');
    await expect(setBase(card, 'main')).rejects.toThrow('An agent is at work');
    await expect(setBase(card, '', round.tools)).rejects.toThrow('An agent cannot choose');
    const filed = { project, title: 'Part', parent: card };
    await expect(round.tools.createCard({ ...filed, baseBranch: 'main' })).rejects.toThrow('agent');
    expect(await round.tools.createCard(filed)).toMatchObject({ baseBranch: 'release/1' });
    expect((await api.createCard({ ...filed, baseBranch: '' })).baseBranch).toBeUndefined();

    await round.end({ commit: 'a1' });
    await until(() => board.changes.get(card)?.baseBranch === 'release/1');
    await api.archiveCard({ card });
    const cleanup = await until(() => board.jobsOf(card).find((job) => job.cleanup));
    expect(cleanup.baseBranch).toBe('release/1');
  });

  it.each([
    ['absent', 'No such branch'],
    ['--upload-pack=x', "cannot be a branch's name"],
    ['a..b', "cannot be a branch's name"],
    ['card/KEY7-other', 'clashes'],
  ])('cannot be %s', async (name, cause) => {
    const project = await board.project();
    const baseBranch = name.replace('KEY', project.toLowerCase());
    await expect(board.add(project, { baseBranch })).rejects.toThrow(cause);
    await expect(setBase(await board.add(project), baseBranch)).rejects.toThrow(cause);
  });

  it('takes back Merge when it changes, until the pull request has followed', async () => {
    const card = await finished(await board.project());
    await api.mergeCard({ card });
    await setBase(card, 'main');
    await board.as(service).confirmMerge({ card, commit: 'a1' });

    const changed = await setBase(card, 'release/1');
    expect(changed.waiting.message).toContain('the new base branch');
    await expect(board.as(service).confirmMerge({ card, commit: 'a1' })).rejects.toThrow('longer');
    await expect(api.mergeCard({ card })).rejects.toThrow('the new base branch');
    await board.pullRequest(card, 'a1', { baseBranch: 'release/1' });
    await board.shows(card, { waiting: { reason: 'approval' } });

    await board.pullRequest(card, 'a1', { baseBranch: 'release/1', state: 'merged' });
    await board.shows(card, { column: 'completed', receipts: [{ approvers: [] }] });
    await expect(setBase(card, '')).rejects.toThrow('has merged into release/1');
  });

  it('has the reviewers judge again when it changes, and ends a pre-approval', async () => {
    const project = await board.project({ preset: 'team' });
    await set(project, { humanReview: true });
    const card = await board.add(project, { column: 'todo', preApproved: true });
    await (await board.nextRound(card)).end({ commit: 'a1' });
    await board.pullRequest(card, 'a1');
    await (await board.nextRound(card)).end();
    await (await board.nextRound(card)).end();
    await board.shows(card, { waiting: { reason: 'human_review' } });

    expect((await setBase(card, 'release/1', member(project, 'Ada'))).preApproved).toBe(false);
    await board.pullRequest(card, 'a1', { baseBranch: 'release/1' });
    expect(await board.nextRound(card)).toMatchObject({ kind: 'review', number: 4 });
  });

  it('is the same throughout a stack', async () => {
    const project = await board.project();
    await set(project, { stacking: true });
    const below = await finished(project);
    const card = await board.add(project, { dependencies: [below], baseBranch: 'release/1' });
    await api.runCard({ card });
    await board.shows(card, { waiting: { reason: 'dependency' } });

    await setBase(card, '');
    await (await board.nextRound(card)).end({ commit: 'b2' });
    await expect(setBase(card, 'release/1')).rejects.toThrow(`in a stack with ${below}`);
    await expect(setBase(below, 'release/1')).rejects.toThrow(`in a stack with ${card}`);
  });
});

describe('templates', () => {
  it("name a card's branch and its commits, and leave a branch that exists alone", async () => {
    const project = await board.project({ branchTemplate: '{commit_type}/{KEY}-{slug}' });
    const card = await board.add(project, { title: 'HELP-7: Mend it', type: 'bug' });
    await api.runCard({ card });
    const round = await board.nextRound(card);
    expect(round.job.round.branch).toBe(`fix/${card}-help-7-mend-it`);
    await round.end({ commit: 'a1' });
    expect((await until(() => board.changes.get(card))).subject).toBe('');

    const messageTemplate = '{commit_type}({tracker}): {lower_title}';
    await set(project, { branchTemplate: '', messageTemplate });
    await until(() => board.changes.get(card).subject === 'fix(HELP-7): mend it');
    await board.pullRequest(card, 'a1', { checksState: 'failed' });
    const fix = await board.nextRound(card);
    expect(fix.job.round.branch).toBe(round.job.round.branch);
    expect(await fix.tools.getBrief({})).toMatchObject({
      commitSubject: 'fix(HELP-7): mend it',
      text: expect.stringContaining('in the form of this one: fix(HELP-7): mend it'),
    });
  });

  it('are refused if they are bad or could name a base branch, and can be tried first', async () => {
    await expect(board.project({ branchTemplate: 'main/{key}' })).rejects.toThrow('clashes');
    const project = await board.project();
    await board.add(project, { baseBranch: `release/${project.toLowerCase()}2` });
    await expect(set(project, { branchTemplate: 'release/{id}' })).rejects.toThrow('clashes');
    await expect(set(project, { branchTemplate: '{slug}' })).rejects.toThrow('needs {key}');
    await expect(set(project, { messageTemplate: '{x}' })).rejects.toThrow('no placeholder {x}');
    await set(project, { messageTemplate: '{title}' }, { validateOnly: true });
    expect(await api.getProject({ project })).toMatchObject({ messageTemplate: '', version: 1 });
  });
});

describe('the trailer', () => {
  const trailersOf = async (round) => (await round.tools.getBrief({})).commitTrailers;

  it('credits who pressed Run, and not who wrote the card or moved its finished work', async () => {
    const project = await board.project();
    const card = await board.add(project);
    await member(project, 'Ada').runCard({ card });
    const round = await board.nextRound(card);
    expect(await trailersOf(round)).toEqual(['Requested-by: Ada']);
    await round.end({ commit: 'a1' });
    await member(project, 'Bo').moveCard({ card, column: 'finished' });
    await board.pullRequest(card, 'a1', { checksState: 'failed' });
    expect(await trailersOf(await board.nextRound(card))).toEqual(['Requested-by: Ada']);
    expect(board.changes.get(card).trailers).toEqual(['Requested-by: Ada']);
  });

  it('credits the key whose move led to the work, however many rounds later', async () => {
    const project = await board.project({ preset: 'flow' });
    const card = await board.add(project);
    const ci = board.as(key({ startsWork: true }));
    await ci.moveCard({ card, column: 'to_do' });
    await (await board.nextRound(card)).end();
    expect(await trailersOf(await board.nextRound(card))).toEqual(['Requested-by: script']);
  });
});
