import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { topics } from '#bus';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { ReleaseServiceDefinition } from '#contracts/release/v1/release';
import { contains } from '#git';
import { admin, eventually, startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let r, api, shipments, github;
beforeAll(async () => {
  github = await startGitHub();
  r = await openReleaseTestbed({ YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' });
  api = r.testbed.client(ReleaseServiceDefinition, admin);
  shipments = await r.testbed.follow(topics.shipment);
});
afterEach(() => r.closePullRequests());
afterAll(async () => {
  await r.testbed.close();
  await github.close();
});

const ships = (card, facts) =>
  eventually(() => expect(shipments.get(card.key)).toMatchObject(facts), 15_000);
const jobOf = (card) => until(() => r.wanted.get(`delivery/${card.key}`)?.jobs[0]);
const end = (job, result) =>
  r.testbed.publish(topics.jobStatus, {
    ...job,
    owner: 'delivery',
    state: JobState.ENDED,
    outcome: { result },
  });

async function delivered(delivery, where = {}) {
  const project = await r.project({ check: '', ...where });
  await api.updateDelivery({ project: project.key, delivery, updateMask: Object.keys(delivery) });
  const merge = async (files) => {
    const card = project.card();
    await card.work(files);
    await card.wantMerge();
    await card.shows({ state: 'merged' });
    return card;
  };
  return { ...project, merge, v1: { project: project.key, version: 'v1' } };
}

const byCommand = { method: 'command', deployCommand: 'ship', judge: 'person' };

it('holds merged cards for a batch, and refuses what cannot be done', async () => {
  const { key: project, merge } = await delivered({ cadence: 'batch' });
  await expect(api.cutRelease({ project })).rejects.toThrow('merge one first');
  const cards = [await merge({ a: 'a' }), await merge({ b: 'b' })];
  await ships(cards[1], { state: 'waiting', message: expect.stringContaining('cut the next') });

  const update = (delivery, client = api) =>
    client.updateDelivery({ project, delivery, updateMask: Object.keys(delivery) });
  await expect(update({ method: 'command' })).rejects.toThrow('needs a deploy command');
  await expect(update({ method: 'forge' })).rejects.toThrow('no deployments to watch');
  const { version } = await api.getDelivery({ project });
  const smoke = {
    project,
    delivery: { smokeCommand: 'a\r\nb' },
    updateMask: ['smoke_command'],
    version,
  };
  expect(await api.updateDelivery(smoke)).toMatchObject({
    smokeCommand: 'a\nb',
    version: version + 1,
  });
  await expect(api.updateDelivery(smoke)).rejects.toThrow('changed since you read it');
  await expect(api.cutRelease({ project, version: '$(x)1' })).rejects.toThrow('is no version');
  const member = { ...admin, admin: false, roles: { [project]: 'member' } };
  const asMember = r.testbed.client(ReleaseServiceDefinition, member);
  await expect(asMember.cutRelease({ project })).rejects.toThrow('role approver');
  await expect(update({ cadence: 'merge' }, asMember)).rejects.toThrow('role owner');

  const { notes } = await api.cutRelease({ project, version: '1.4.0' });
  expect(notes).toBe(`- ${project}-1: Work\n- ${project}-2: Work`);
  for (const card of cards) await ships(card, { state: 'released', version: '1.4.0' });
});

it('makes no second deploy after a restart, and has a person settle a lost one', async () => {
  const { merge, v1, base } = await delivered({ ...byCommand, tags: ['prod'] });
  const card = await merge({ a: 'a' });
  const job = await jobOf(card);
  expect(job).toMatchObject({ tags: [{ name: 'prod' }], deploy: { commit: await base() } });
  r.peers.waits.set(job.id, { reason: 'tag', message: 'No runner has the tag.' });
  await ships(card, { state: 'deploying', message: expect.stringContaining('No runner has') });
  await expect(api.judgeRelease({ ...v1, good: true })).rejects.toThrow('No verdict can be given');

  await r.whileDown(() => end(job, Result.FAILED));
  await ships(card, { state: 'deploying', needs: 'person' });
  const { steps, state } = await api.settleRelease({ ...v1, succeeded: true });
  expect([state, steps.map(({ id }) => id)]).toEqual(['judging', [job.id]]);
  await api.judgeRelease({ ...v1, good: true });
  await ships(card, { state: 'released' });
});

it('reverts a bad release, and keeps it out of the next, whose card merged before the revert', async () => {
  const { merge, v1, origin } = await delivered(byCommand);
  const filesAt = (commit) => origin.run(['ls-tree', '--name-only', commit]);
  const bad = await merge({ bad: 'bad' });
  await end(await jobOf(bad), Result.SUCCEEDED);
  await ships(bad, { state: 'waiting', needs: 'person' });
  const later = await merge({ later: 'later' });
  await ships(later, { state: 'waiting', version: '' });

  await api.judgeRelease({ ...v1, good: false, reason: 'It is slow.' });
  await ships(bad, { state: 'reverted', evidence: expect.stringContaining('It is slow.') });
  expect(await filesAt((await jobOf(later)).deploy.commit)).toBe('README.md\nlater');
  expect(await filesAt(shipments.get(bad.key).reworkCommit)).toBe('README.md\nbad\nlater');
});

it('says that a revert conflicts, and lets a person keep the release instead', async () => {
  const { merge, v1, push } = await delivered(byCommand);
  const card = await merge({ 'README.md': 'bad' });
  await end(await jobOf(card), Result.REJECTED);
  await ships(card, { needs: 'person', message: expect.stringContaining('did not succeed') });
  await push('main', { 'README.md': 'mended by hand' });

  await api.judgeRelease({ ...v1, good: false });
  await ships(card, { needs: 'person', message: expect.stringMatching(/conflicts.*push a fix/) });
  await expect(api.judgeRelease({ ...v1, good: true })).rejects.toThrow('judged v1 bad');
  await api.judgeRelease({ ...v1, good: true, confirmed: true });
  await ships(card, { state: 'released' });
  await merge({ next: 'The train goes on.' });
});

it('asks before a release whose smoke check failed is called good', async () => {
  const { merge, v1 } = await delivered({ ...byCommand, smokeCommand: 'probe' });
  const card = await merge({ a: 'a' });
  await end(await jobOf(card), Result.SUCCEEDED);
  await end(
    await until(() =>
      r.wanted.get(`delivery/${card.key}`).jobs.find(({ deploy }) => deploy.step === 'smoke'),
    ),
    Result.REJECTED,
  );
  await ships(card, { needs: 'person' });
  expect((await api.getRelease(v1)).warning).toBe('The smoke check of v1 failed.');
  await expect(api.judgeRelease({ ...v1, good: true })).rejects.toMatchObject({
    reason: 'UNCONFIRMED',
  });
  expect(await api.judgeRelease({ ...v1, good: true, confirmed: true })).toMatchObject({
    state: 'released',
    warning: undefined,
  });
});

it('reverts on a base that was rewritten, and pushes nothing that was removed', async () => {
  const { merge, v1, origin, git, base, push, reset, filesAt, setForge } =
    await delivered(byCommand);
  await setForge({ commitAuthor: 'Shop Bot <bot@example.com>' });
  const start = await base();
  const leak = await push('main', { leak: 'key' });
  const card = await merge({ bad: 'bad' });
  await card.tell({ subject: 'feat: work', trailers: ['Requested-by: Ada'] });
  await end(await jobOf(card), Result.REJECTED);
  await ships(card, { needs: 'person' });
  await git.run(['rebase', '--onto', start, leak]);
  await reset('main', 'HEAD');
  const hook = join(origin.folder, 'hooks', 'pre-receive');
  await writeFile(hook, '#!/bin/sh\necho No new branches\nexit 1\n', { mode: 0o755 });

  await api.judgeRelease({ ...v1, good: false });
  await ships(card, { message: expect.stringMatching(/No new branches\); put that right/) });
  await rm(hook);
  await ships(card, { state: 'reverted' });
  const { reworkCommit } = shipments.get(card.key);
  expect(await filesAt('main')).toEqual(['README.md']);
  expect(await contains(origin, reworkCommit, leak)).toBe(false);
  expect(await origin.run(['log', '-2', '--format=%ae %ce %s %(trailers)', reworkCommit])).toBe(
    'bot@example.com bot@example.com feat: work Requested-by: Ada\n\nbot@example.com bot@example.com Revert "feat: work" ',
  );
});

it('leaves a backport out of every release, and does not have it wait for one', async () => {
  const { key, card: newCard, merge, reset } = await delivered({ ...byCommand, cadence: 'batch' });
  await reset('stable', 'origin/main');
  const backport = newCard();
  await backport.work({ fix: '1' }, { baseBranch: 'stable' });
  await backport.wantMerge();
  await ships(backport, { state: 'released', version: 'stable' });
  const card = await merge({ a: '1' });
  expect((await api.cutRelease({ project: key })).cards).toMatchObject([{ card: card.key }]);
});

it('does not take a branch that merely has its name for the revert', async () => {
  const { key, merge, v1, push, origin } = await delivered(byCommand);
  const card = await merge({ bad: 'bad' });
  await end(await jobOf(card), Result.REJECTED);
  await ships(card, { needs: 'person' });
  const branch = `revert/${key.toLowerCase()}-revert-1`;
  await push(branch, { unjudged: '1' });

  await api.judgeRelease({ ...v1, good: false });
  await ships(card, { needs: 'person', message: expect.stringContaining('is not its revert') });
  await origin.run(['branch', '-D', branch]);
  await ships(card, { state: 'reverted' });
  expect(await origin.run(['ls-tree', '--name-only', 'main'])).toBe('README.md');
});

it("watches GitHub's deployment, and reverts two squashed cards there though that is red at first", async () => {
  const delivery = { cadence: 'batch', method: 'forge', judge: 'person' };
  const { hub, merge, v1, origin, base, setForge } = await delivered(delivery, { github });
  const filesAt = (commit) => origin.run(['ls-tree', '--name-only', commit]);
  await setForge({ mergeMethod: 'squash' });
  const cards = [await merge({ a: '1' }), await merge({ a: '2', b: '1' })];
  await setForge({ expectedChecks: ['ci'] });
  await api.cutRelease({ project: v1.project });
  await ships(cards[0], { state: 'deploying', message: expect.stringContaining('the forge') });
  hub.deploy(await base(), { state: 'success' });
  await ships(cards[1], { state: 'waiting', needs: 'person' });

  await api.judgeRelease({ ...v1, good: false });
  const { headSha } = await until(() => hub.pulls[2], 15_000);
  hub.check(headSha, { name: 'ci', conclusion: 'failure' });
  await ships(cards[1], { needs: 'person', message: expect.stringContaining('checks failed') });
  hub.check(headSha, { name: 'ci', conclusion: 'success' });
  for (const card of cards) await ships(card, { state: 'reverted' });
  expect(hub.pulls).toHaveLength(3);
  expect(await filesAt('main')).toBe('README.md');
  const [first, second] = cards.map(({ key }) => shipments.get(key));
  expect(await filesAt(first.reworkCommit)).toBe('README.md\na');
  expect(await filesAt(second.reworkCommit)).toBe('README.md\na\nb');
  expect(second.evidence).toContain('to be resolved, in: a.');
}, 60_000);
