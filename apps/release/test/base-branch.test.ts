import { topics } from '#bus';
import { SavedWorkServiceDefinition } from '#contracts/release/v1/saved_work';
import { TrainServiceDefinition } from '#contracts/release/v1/train';
import { admin, startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseTestbed({ YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' });
});
afterEach(() => release.closePullRequests());
afterAll(() => Promise.all([release.testbed.close(), github.close()]));

const problem = (pattern) => ({ problem: expect.stringMatching(pattern) });

/** `main` and `stable` each have a commit that the other lacks. */
async function branched(options?) {
  const project = await release.project(options);
  await project.push('stable', { old: '1' });
  await project.push('main', { new: '1' });
  return project;
}

describe("a project's base branch", () => {
  it('is the one that was named, until somebody names another', async () => {
    const { key, origin, setForge, reset } = await branched();
    const url = origin.folder;
    const connect = (baseBranch) =>
      release.repositories.connectRepository({ project: key, url, baseBranch });
    await expect(connect('Stable')).rejects.toThrow(/no branch "Stable"; .* such as stable, main/);
    expect((await connect(' stable\r\n')).baseBranch).toBe('stable');
    expect((await setForge({ url })).baseBranch).toBe('stable');
    await expect(setForge({ baseBranch: '--all' })).rejects.toMatchObject({
      reason: 'BASE_BRANCH',
    });

    await reset('stable');
    expect((await setForge({ mergeMethod: 'squash' })).baseBranch).toBe('stable');
    expect((await setForge({ baseBranch: '' })).baseBranch).toBe('main');
  });

  it.each(['baseBranch', 'url'])('is mended after a rename by setting %s', async (field) => {
    const project = await release.project();
    const card = project.card();
    const commit = await card.green({ a: '1' });
    await project.origin.run(['branch', '--move', 'main', 'main/trunk']);
    await card.wantMerge();
    await card.shows(problem(`base branch main; .*yardmaster project set ${project.key} --base`));
    await project.setForge({ [field]: field === 'url' ? project.origin.folder : 'main/trunk' });
    await card.shows({ state: 'merged', baseBranch: 'main/trunk', mergedCommit: commit });
  });

  it('gets a new pull request where the forge closed the one for the old name', async () => {
    const project = await release.project({ check: '', github });
    const card = project.card();
    await card.work({ a: '1' });
    await project.reset('trunk', 'origin/main');
    project.hub.setBranch('main', undefined);
    await card.shows(problem(/no longer has the base branch main/));
    await project.setForge({ baseBranch: 'trunk' });
    await card.wantMerge();
    await card.shows({ state: 'merged' });
    expect(project.hub.pulls).toMatchObject([{ base: 'main' }, { base: 'trunk' }]);
  });
});

describe("a card's own base branch", () => {
  it('must be there', async () => {
    const { key: project } = await branched();
    await release.repositories.checkBranch({ project, branch: 'stable' });
    await expect(
      release.repositories.checkBranch({ project, branch: 'st*' }),
    ).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringMatching(/has no branch "st\*"; create it there, or name one/),
    });
  });

  it("is what it is shown, checked and merged against, without waiting for the project's", async () => {
    const project = await branched();
    const [slow, backport] = [project.card(), project.card()];
    await slow.work({ slow: '1' });
    await slow.wantMerge();
    await project.reset(backport.branch, 'origin/stable');
    const commit = await backport.work({ fix: '1' }, { baseBranch: 'stable' });
    expect(await backport.changedFiles()).toEqual(['fix']);
    expect((await backport.nextJob()).baseBranch).toBe('stable');
    await project.origin.run(['update-ref', `refs/yardmaster/saved/${backport.key}/a`, commit]);
    const saved = release.testbed.client(SavedWorkServiceDefinition, admin);
    expect((await saved.listSavedWork({ card: backport.key })).savedWork[0].files).toBe(1);

    await backport.runCheck();
    await project.push('stable', { moved: '1' });
    await backport.wantMerge();
    await backport.nextJob();
    const train = release.testbed.client(TrainServiceDefinition, admin);
    expect((await train.getTrain({ project: project.key })).entries).toMatchObject([
      { card: slow.key, reason: 'checks' },
      { card: backport.key, reason: 'checks' },
    ]);
    await backport.runCheck();
    await backport.shows({ state: 'merged', baseBranch: 'stable', judgedCommit: commit });
    expect(await project.filesAt('stable')).toEqual(['README.md', 'fix', 'moved', 'old']);
    expect(await project.filesAt('main')).toEqual(['README.md', 'new']);
  });

  it('counts before its event has arrived, for a merge and for saved work', async () => {
    const project = await branched({ check: '' });
    const [card, unpushed] = [project.card(), project.card()];
    const base = await project.base();
    const mergeCommit = await card.work({ fix: '1' });
    const told = { ...release.peers.changes.get(card.key), mergeCommit };
    for (const { key } of [card, unpushed]) release.peers.changes.get(key).baseBranch = 'stable';
    await release.testbed.publish(topics.change, told);
    await until(() => release.peers.confirmed.filter((each) => each.card === card.key).length > 1);
    expect(await project.base()).toBe(base);

    const commit = await project.push('scrap', { half: 'done' }, 'stable');
    await project.origin.run(['update-ref', `refs/yardmaster/saved/${unpushed.key}/a`, commit]);
    const saved = release.testbed.client(SavedWorkServiceDefinition, admin);
    expect((await saved.listSavedWork({ card: unpushed.key })).savedWork[0].files).toBe(1);
  });

  it('takes nothing of the former base along when it is changed, on GitHub too', async () => {
    const project = await branched({ check: '', github });
    const card = project.card();
    await card.work({ fix: '1' });
    await card.tell({ baseBranch: 'gone' });
    await card.shows(problem(`base branch gone; .*yardmaster card edit ${card.key} --base`));
    await card.tell({ baseBranch: 'stable' });
    await card.shows(problem(/have been moved onto stable/));
    await card.wantMerge();
    await card.shows({ state: 'merged' });
    expect(project.hub.pulls).toMatchObject([{ base: 'stable' }]);
    expect(await project.filesAt('stable')).toEqual(['README.md', 'fix', 'old']);
  });
});
