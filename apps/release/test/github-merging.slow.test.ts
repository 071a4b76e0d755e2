import { eventually, startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseTestbed({
    YARDMASTER_PUBLIC_URL: 'https://yard.example',
    YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1',
  });
});
afterEach(() => {
  github.faults.refusing = undefined;
  return release.closePullRequests();
});
afterAll(async () => {
  await release.testbed.close();
  await github.close();
});

const problem = (pattern) => ({ state: 'open', problem: expect.stringMatching(pattern) });
const requests = (route) => github.requests.filter((request) => route.test(request.route));

/** A project that expects the forge's check `ci`. */
async function onGitHub(settings = {}) {
  const project = await release.project({ check: '', github });
  await project.setForge({ expectedChecks: ['ci'], ...settings });
  const pass = (commit) => project.hub.check(commit, { name: 'ci', conclusion: 'success' });
  async function green(files) {
    const card = project.card();
    pass(await card.work(files));
    await card.shows({ checksState: 'passed' });
    return card;
  }
  return { ...project, pass, green };
}

/** As if the forge had had the head for an hour. */
const anHourOn = ({ key }) =>
  release.whileDown(() =>
    release.testbed.query(
      `UPDATE release.pull_requests SET ready_time = ready_time - interval '1 hour',
         asked_time = asked_time - interval '1 hour' WHERE card = '${key}'`,
    ),
  );

describe('a pull request on GitHub', () => {
  it('opens once though the answer is lost, leaves draft, and is closed by a new branch', async () => {
    const { hub, ...project } = await onGitHub();
    const card = project.card();
    github.faults.afterActing = /^POST .*pulls$/;
    await card.work({ a: '1' }, { ready: false, title: 'Fixes #1', summary: 'Ask @all' });
    await card.shows({ url: expect.stringMatching(/pull\/1$/), problem: undefined });
    expect(hub.pulls).toMatchObject([{ draft: true, title: `${card.key}: Fixes #\u20601` }]);
    const link = `https://yard.example/projects/${project.key}/cards/${card.key}`;
    expect(hub.pull(1).body).toContain(link);

    await card.tell({ ready: true });
    await until(() => !hub.pull(1).draft);
    await card.tell({ branch: 'card/again', commit: undefined });
    await until(() => hub.pull(1).state === 'closed');
    expect(JSON.stringify(requests(/^POST .*comments$/))).toContain(link);
  });

  it('says that it was closed or force-pushed, and completes when a person squashes it', async () => {
    const { hub, green } = await onGitHub();
    const card = await green({ a: '1' });
    hub.close(1);
    await card.shows(problem(/closed on the forge; reopen/));
    hub.change(hub.pull(1), 'reopened', { state: 'open' });
    await card.shows({ problem: undefined });

    const head = hub.commit(card.branch, { a: '2' }, { from: 'main' });
    await card.shows({ ...problem(/force-pushed/), judgedCommit: head, checksState: 'pending' });
    const mergedCommit = hub.merge(1, 'squash');
    await card.shows({ state: 'merged', mergedCommit, head, problem: undefined });
    expect(hub.pulls).toHaveLength(1);
  });

  it('says what is wrong with the forge, and goes on when that is over', async () => {
    const project = await onGitHub();
    const token = github.accounts.addToken();
    await project.setForge({ mergeMethod: 'merge' }, { token });
    const card = await project.green({ a: '1' });
    github.faults.down = true;
    await card.shows(problem(/503|not answer|down/));
    Object.assign(github.faults, { down: false, retryAfter: 1 });
    await card.shows(problem(/rate limit/i));
    github.faults.retryAfter = 0;
    await card.shows({ problem: undefined });
    github.accounts.revoke(token);
    await card.shows(problem(/token|credential/));
    await project.setForge({ mergeMethod: 'merge' }, { token: github.token });
    await card.shows({ problem: undefined });
  });

  it('names the permission that the credential has lost', async () => {
    const project = await onGitHub();
    const token = github.accounts.addToken();
    await project.setForge({ mergeMethod: 'merge' }, { token });
    const card = await project.green({ a: '1' });
    const { permissions } = github.accounts.identify(`token ${token}`);
    permissions.contents = 'read';
    await card.wantMerge();
    await card.shows(problem(/give the token or app the permission contents=write/));
    permissions.contents = 'write';
    await card.shows({ state: 'merged', problem: undefined });
  });

  it('passes on a review that requests changes, and does not merge past it', async () => {
    const { hub, green } = await onGitHub();
    const card = await green({ a: '1' });
    hub.collaborators.set('maintainer', 'write');
    hub.review(1, { author: 'maintainer', state: 'CHANGES_REQUESTED', body: 'Too slow.' });
    await card.wantMerge();
    const changesRequested = { author: 'maintainer', text: expect.stringContaining('Too slow.') };
    await card.shows({ ...problem(/requested changes/), changesRequested });
  });
});

describe("GitHub's checks", () => {
  it('waits for one that has not appeared, until the deadline', async () => {
    const { hub, ...project } = await onGitHub();
    const card = project.card();
    const commit = await card.work({ a: '1' });
    await card.wantMerge();
    hub.check(commit, { name: 'lint', conclusion: 'success' });
    const checks = [{ name: 'ci' }, { name: 'lint', state: 'passed' }];
    await card.shows({ state: 'open', checksState: 'pending', checks });
    await anHourOn(card);
    await card.shows({ state: 'open', checksState: 'failed', checks });
    project.pass(commit);
    await card.shows({ state: 'merged' });
  });

  it('expects those that recent pull requests all ran', async () => {
    const project = await onGitHub();
    await project.green({ a: '1' });
    await project.setForge({ expectedChecks: [] });
    const card = project.card();
    await card.work({ b: '1' });
    await card.shows({ checksState: 'pending', checks: [{ name: 'ci', state: 'queued' }] });
  });

  it('runs a failed job again on a recheck, and says what it cannot run', async () => {
    const { hub, ...project } = await onGitHub();
    const token = github.accounts.addToken({ permissions: { actions: 'read' } });
    await project.setForge({ mergeMethod: 'merge' }, { token });
    const card = project.card();
    const commit = await card.work({ a: '1' });
    hub.check(commit, { name: 'ci', conclusion: 'failure', log: 'Flaky' });
    await card.shows({ checksState: 'failed', checks: [{ forgeCanRerun: true }] });
    await card.tell({ rechecks: 1 });
    const recheckProblem = expect.stringMatching(/did not run ci again.*actions=write/);
    await card.shows({ seenRechecks: 1, checksState: 'failed', recheckProblem });

    await project.setForge({ mergeMethod: 'merge' }, { token: github.token });
    await card.tell({ rechecks: 2 });
    await card.shows({ seenRechecks: 2, checksState: 'pending', recheckProblem: undefined });
    await card.shows({ checks: [{ state: 'running' }] });
    hub.check(commit, { name: 'ci', conclusion: 'failure' });
    await card.shows({ checksState: 'failed', checks: [{ forgeCanRerun: false }] });
    await card.tell({ rechecks: 3 });
    await card.shows({ recheckProblem: expect.stringMatching(/cannot run ci again; do that on/) });
  });

  it('is red when one of 130 fails beside a namesake that passes, and has its log', async () => {
    const { hub, ...project } = await onGitHub();
    const card = project.card();
    const commit = await card.work({ a: '1' });
    await card.wantMerge();
    for (let suite = 1; suite <= 130; suite++) {
      const end = suite === 15 ? { conclusion: 'failure', log: 'Expected 2\0' } : {};
      hub.check(commit, { name: 'ci', conclusion: 'success', suite, ...end });
    }
    const { checks } = await card.shows({ state: 'open', checksState: 'failed' });
    expect(checks[0].outputTail).toContain('Expected 2');
  });
});

describe('the train on GitHub', () => {
  it("gives branch protection's reason, keeps the branch, and merges once though the answer is lost", async () => {
    const { hub, green } = await onGitHub({ mergeMethod: 'squash' });
    const card = await green({ a: '1' });
    hub.protect('main', { approvals: 1 });
    await card.wantMerge();
    await card.shows(problem(/approving review is required/));
    expect(hub.branches.has(card.branch)).toBe(true);

    github.faults.afterActing = /^PUT .*merge/;
    hub.unprotect('main');
    const { mergedCommit } = await card.shows({ state: 'merged', problem: undefined });
    expect(hub.bare.git(['rev-list', 'main']).trim().split('\n')).toEqual([
      mergedCommit,
      expect.anything(),
    ]);
    expect(hub.branches.has(card.branch)).toBe(false);
  });

  it("leaves a card in GitHub's queue when the base moves, however long it was refused before", async () => {
    const { hub, green } = await onGitHub();
    const card = await green({ a: '1' });
    const { head } = card.pull;
    hub.protect('main', { approvals: 1 });
    await card.wantMerge();
    await card.shows(problem(/approving review is required/));
    await anHourOn(card);

    hub.settings.asyncMerge = true;
    hub.protect('main', { queue: true });
    await until(() => hub.pull(1).queued, 15_000);
    await card.shows({ problem: undefined });
    hub.commit('main', { other: '1' });
    const asked = requests(/graphql/).length;
    await until(() => requests(/graphql/).length > asked + 2 || card.pull.head !== head, 15_000);
    hub.runQueue();
    await card.shows({ state: 'merged', head });
  });

  it('merges though an edit of the description is refused', async () => {
    const { hub, green } = await onGitHub();
    const card = await green({ a: '1' });
    github.faults.refusing = { route: /^PATCH .*pulls/, status: 422 };
    await card.tell({ summary: 'Other words' });
    await until(() => requests(/^PATCH .*pulls/).some(({ status }) => status === 422));
    await card.wantMerge();
    await card.shows({ state: 'merged' });
    expect(hub.pull(1).body).not.toContain('Other words');
  });

  it('takes a card out at the deadline if the forge keeps saying that it was overtaken', async () => {
    const { green } = await onGitHub();
    const card = await green({ a: '1' });
    github.faults.refusing = { route: /^PUT .*merge$/, status: 409 };
    await card.wantMerge();
    await until(() => requests(/^PUT .*merge$/).filter(({ status }) => status === 409).length > 1);
    await card.shows({ state: 'open', problem: undefined });
    await anHourOn(card);
    await card.shows(problem(/asked to merge it, and still has not/));
    github.faults.refusing = undefined;
    await card.shows({ state: 'merged' });
  });

  it('does not merge into a base that moves at the last moment', async () => {
    const { hub, green, pass } = await onGitHub();
    const card = await green({ a: '1' });
    const judgedCommit = card.pull.head;
    release.peers.onConfirm.set(card.key, () => {
      release.peers.onConfirm.delete(card.key);
      hub.commit('main', { late: '1' });
    });
    await card.wantMerge();
    await until(() => card.pull.head !== judgedCommit);
    expect(card.pull).toMatchObject({ state: 'open', checksState: 'pending', judgedCommit });
    pass(card.pull.head);
    await card.shows({ state: 'merged' });
  });

  it('retargets a stacked pull request after a squash, before the branch below goes', async () => {
    const { hub, green, ...project } = await onGitHub({ mergeMethod: 'squash' });
    const lower = await green({ a: '1' });
    const upper = project.card();
    const judgedCommit = await upper.stackOn(lower, { a: '2' });
    expect(hub.pull(2).base).toBe(lower.branch);
    await lower.wantMerge();
    await until(() => upper.pull.head !== judgedCommit);
    await upper.shows({ baseBranch: 'main', judgedCommit, conflicts: [] });
    expect(hub.pulls).toMatchObject([{ state: 'closed' }, { state: 'open', base: 'main' }]);
    await eventually(() => expect(hub.branches.has(lower.branch)).toBe(false));
  });

  it('lands a card that was squashed into the one below only with that one', async () => {
    const { hub, green, ...project } = await onGitHub();
    const lower = await green({ a: '1' });
    const upper = project.card();
    await upper.stackOn(lower, { b: '1' });
    hub.merge(2, 'squash');
    await upper.shows(problem(/merged into card\/1, which is not the base branch/));
    await upper.shows({ state: 'merged', mergedCommit: hub.merge(1, 'squash') });
  });
});
