import { execa } from 'execa';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { topics } from '#bus';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ChangeServiceDefinition } from '#contracts/board/v1/change';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Git } from '#git';
import {
  admin,
  commitFiles,
  createRepository,
  eventually,
  openTestbed,
  service,
  until,
} from '#testing';
import { start } from '../src/main.js';

/** The release service, with the board, the dispatcher and the runners played by the test. */
export async function openReleaseTestbed(settings = {}) {
  const testbed = await openTestbed({
    YARDMASTER_RELEASE_POLL_MS: '300',
    YARDMASTER_RELEASE_RETRY_MS: '150',
    ...settings,
  });
  const peers = {
    /** What the board was asked to confirm. */
    confirmed: [],
    /** By card: what the board does before it answers. */
    onConfirm: new Map(),
    /** By card: its change as the board has it, whether or not it has been published. */
    changes: new Map(),
    /** By job: why the dispatcher does not start it. */
    waits: new Map(),
    /** By project: the settings that the board answers with. */
    projects: new Map(),
  };
  const confirmMerge = async (request) => {
    peers.confirmed.push(request);
    await peers.onConfirm.get(request.card)?.();
    return peers.changes.get(request.card);
  };
  const explainJobs = ({ jobs }) => ({ waits: jobs.flatMap((job) => peers.waits.get(job) ?? []) });
  const getProject = ({ project: key }) => ({ key, ...peers.projects.get(key) });
  await testbed.fake(
    [ChangeServiceDefinition, { confirmMerge }],
    [ProjectServiceDefinition, { getProject }],
    [
      CardServiceDefinition,
      { getCard: ({ card }) => ({ baseBranch: peers.changes.get(card)?.baseBranch }) },
    ],
  );
  await testbed.fake([QueueServiceDefinition, { explainJobs }]);
  let running = await testbed.start(start);
  const pulls = await testbed.follow(topics.pullRequest);
  const wanted = await testbed.follow(topics.wantedJobs);
  const repositories = testbed.client(RepositoryServiceDefinition, service);
  const reader = testbed.client(PullRequestServiceDefinition, admin);
  const scratch = () => mkdtemp(join(testbed.home, 'scratch '));
  let projects = 0;

  async function clone(url) {
    const git = new Git(await scratch());
    await git.run(['clone', url, '.']);
    return git;
  }

  /**
   * `origin` is bare unless it is a person's `checkout`, and may be on the `github` double. A null
   * `check` is one not yet heard of.
   */
  async function project({
    check = 'true',
    checkout = false,
    files = undefined,
    github = undefined,
  } = {}) {
    const key = `P${(projects++).toString(10).replace(/\d/g, (digit) => 'ABCDEFGHIJ'[digit])}`;
    const hub = github?.createRepository(`acme/${key}`, { files });
    let origin = hub
      ? new Git(hub.bare.folder)
      : await createRepository(await scratch(), { files });
    if (!checkout && !hub) {
      const bare = new Git(await scratch());
      await bare.run(['clone', '--bare', origin.folder, '.']);
      origin = bare;
    }
    const forge = hub && {
      kind: 'github',
      apiUrl: github.apiUrl,
      credential: { token: github.token },
    };
    const url = hub?.url ?? origin.folder;
    const { id } = await repositories.connectRepository({ project: key, url, forge });
    const configure = (checkCommand, setupCommand = '', environment = undefined) =>
      testbed.publish(topics.project, { key, checkCommand, setupCommand, environment });
    if (check !== null) await configure(check);
    const git = await clone(origin.folder);
    let cards = 0;

    /** Commits on top of `from` and pushes, as a round or a person would. */
    async function push(branch, files, from = branch) {
      await git.run(['fetch', '--prune']);
      const start = (await git.resolve(`origin/${from}`)) ?? 'origin/main';
      await git.run(['checkout', '--detach', start]);
      const commit = await commitFiles(git, files);
      await git.run(['push', 'origin', `HEAD:refs/heads/${branch}`]);
      hub?.noticePush();
      return commit;
    }
    return {
      key,
      origin,
      git,
      hub,
      push,
      mirror: new Git(join(testbed.home, 'release', `${id}.git`)),
      /** Points a branch at any commit, or at none, as a person's forced push would. */
      async reset(branch, commit = '') {
        await git.run(['push', '--force', 'origin', `${commit}:refs/heads/${branch}`]);
        hub?.noticePush();
      },
      filesAt: async (commit) => (await origin.run(['ls-tree', '--name-only', commit])).split('\n'),
      configure,
      /** Changes the forge's settings, as an owner would. */
      setForge: (settings, credential?, signingKey?) =>
        testbed.client(ForgeServiceDefinition, admin).updateForgeSettings({
          project: key,
          settings,
          updateMask: Object.keys(settings),
          credential,
          signingKey,
        }),
      baseChecks: jobsOf({ key, origin }, 'base', `${key}-BASE`),
      installs: jobsOf({ key, origin }, 'install', `${key}-INSTALL`),
      base: () => origin.resolve('main'),
      card: () => cardOf({ key, origin, push }, ++cards),
    };
  }

  /** Plays the dispatcher and the runner for the jobs that one owner wants for one card. */
  function jobsOf(project, owner, card) {
    const ended = new Set();
    const jobs = () => wanted.get(`${owner}/${card}`)?.jobs ?? [];
    const played = {
      jobs,
      nextJob: () => until(() => jobs().find(({ id }) => !ended.has(id)), 15_000),
      report(job, status) {
        if (status.outcome) ended.add(job.id);
        const state = status.outcome ? JobState.ENDED : JobState.RUNNING;
        return testbed.publish(topics.jobStatus, { ...job, owner, state, ...status });
      },
      /** Really runs the next check, in a clean checkout of its commit. */
      async runCheck() {
        const job = await played.nextJob();
        const git = await clone(project.origin.folder);
        await git.run(['checkout', job.check.commit]);
        const options = { cwd: git.folder, shell: true, reject: false, all: true };
        const { failed, all } = await execa(job.check.command, options);
        const result = failed ? Result.REJECTED : Result.SUCCEEDED;
        await played.report(job, { outcome: { result, outputTail: all } });
        return job.check.commit;
      },
    };
    return played;
  }

  function cardOf(project, number) {
    const key = `${project.key}-${number}`;
    const change = {
      project: project.key,
      card: key,
      title: 'Work',
      branch: `card/${number}`,
      order: `${number}`,
    };
    peers.changes.set(key, change);
    const card = {
      key,
      branch: change.branch,
      ...jobsOf(project, 'release', key),
      get pull() {
        return pulls.get(key);
      },
      tell: (news) => testbed.publish(topics.change, Object.assign(change, news)),
      /** Waits until the published pull request matches. */
      async shows(facts) {
        await eventually(() => expect(pulls.get(key)).toMatchObject(facts), 15_000);
        return pulls.get(key);
      },
      /** A round that pushes one commit. */
      async work(files, news = {}) {
        const commit = await project.push(change.branch, files);
        await card.tell({ commit, ready: true, ...news });
        await card.shows({ seenCommit: commit });
        return commit;
      },
      /** A round whose branch starts from another card's. */
      async stackOn(lower, files) {
        const commit = await project.push(change.branch, files, lower.branch);
        await card.tell({ commit, ready: true, stackedOn: lower.key });
        await card.shows({ seenCommit: commit });
        return commit;
      },
      async changedFiles(since?) {
        const { files } = await reader.getDiff({ card: key, since });
        return files.map(({ path }) => path);
      },
      async green(files) {
        const commit = await card.work(files);
        await card.runCheck();
        await card.shows({ checksState: 'passed' });
        return commit;
      },
      wantMerge: () => card.tell({ mergeCommit: card.pull.judgedCommit }),
    };
    return card;
  }

  return {
    testbed,
    peers,
    wanted,
    project,
    cardOf,
    scratch,
    clone,
    repositories,
    reader,
    /** So that one test's projects are not polled all through the next. */
    closePullRequests: () =>
      testbed.query(`UPDATE release.changes SET branch = 'card/none', commit = NULL`),
    async whileDown(meanwhile) {
      await running.stop();
      await meanwhile();
      running = await testbed.start(start);
    },
  };
}
