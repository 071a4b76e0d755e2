import { topics } from '#bus';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { ReleaseServiceDefinition } from '#contracts/release/v1/release';
import { admin, eventually, until } from '#testing';
import { openReleaseYard } from './release-yard.js';

let r, api, shipments;
beforeAll(async () => {
  r = await openReleaseYard();
  api = r.yard.client(ReleaseServiceDefinition, admin);
  shipments = await r.yard.follow(topics.shipment);
});
afterEach(() => r.closePullRequests());
afterAll(() => r.yard.close());

const ships = (card, facts) =>
  eventually(() => expect(shipments.get(card.key)).toMatchObject(facts), 15_000);
const jobOf = (card) => until(() => r.wanted.get(`delivery/${card.key}`)?.jobs[0]);
const end = (job, result) =>
  r.yard.publish(topics.jobStatus, {
    ...job,
    owner: 'delivery',
    state: JobState.ENDED,
    outcome: { result },
  });

async function delivered(delivery) {
  const project = await r.project({ check: '' });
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
  await expect(api.cutRelease({ project, version: '$(x)1' })).rejects.toThrow('is no version');
  const member = { ...admin, admin: false, roles: { [project]: 'member' } };
  const asMember = r.yard.client(ReleaseServiceDefinition, member);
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
  await api.judgeRelease({ ...v1, good: true });
  await ships(card, { state: 'released' });
  await merge({ next: 'The train goes on.' });
});
