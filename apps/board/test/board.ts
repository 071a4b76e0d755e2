import { topics } from '#bus';
import {
  CardServiceDefinition,
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { ChangeServiceDefinition } from '#contracts/board/v1/change';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import { WorkflowServiceDefinition } from '#contracts/board/v1/workflow';
import { Activity, JobState, Result } from '#contracts/dispatcher/v1/job';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { MemberServiceDefinition } from '#contracts/gateway/v1/people';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { SurveyServiceDefinition } from '#contracts/release/v1/survey';
import { LineCommentServiceDefinition } from '#contracts/review/v1/line_comment';
import { Refusal } from '#refusal';
import { admin, eventually, openTestbed, until } from '#testing';
import { start } from '../src/main.js';

const SERVICES = [
  CardServiceDefinition,
  WorkServiceDefinition,
  ConversationServiceDefinition,
  ProjectServiceDefinition,
  WorkflowServiceDefinition,
  RoundServiceDefinition,
  ChangeServiceDefinition,
];

/** The real board, with the test playing the dispatcher, the release service and the gateway. */
export async function openBoard() {
  const testbed = await openTestbed({
    YARDMASTER_RETRY_PAUSE_MS: '20',
    YARDMASTER_LOOK_AGAIN_MS: '20',
  });
  const connectRepository = ({ url }) => {
    if (url === '/nowhere') throw new Refusal('INVALID_ARGUMENT', 'PATH', 'No repository there.');
    return { baseBranch: 'main' };
  };
  const checkBranch = ({ branch }) => {
    if (branch === 'absent') throw new Refusal('INVALID_ARGUMENT', 'BRANCH', 'No such branch.');
  };
  const getRepository = () => ({ baseBranch: 'main' });
  const removeRepository = () => ({});
  const explainJobs = ({ jobs }) => ({
    waits: jobs.map((job, index) => ({
      job,
      reason: 'queue',
      message: 'Queued.',
      place: index + 1,
    })),
  });
  /** What the release service finds in each project's repository, and each card's number of drafts. */
  const [surveys, drafts] = [new Map(), new Map()];
  await testbed.fake(
    [
      RepositoryServiceDefinition,
      { connectRepository, checkBranch, getRepository, removeRepository },
    ],
    [SurveyServiceDefinition, { surveyRepository: ({ project }) => surveys.get(project) ?? {} }],
  );

  await testbed.fake([
    LineCommentServiceDefinition,
    { countDrafts: ({ card }) => ({ count: drafts.get(card) ?? 0 }) },
  ]);
  await testbed.fake([
    MemberServiceDefinition,
    { findMember: ({ person }) => ({ person, name: person }) },
  ]);
  const stopDispatcher = await testbed.fake([QueueServiceDefinition, { explainJobs }]);
  let running = await testbed.start(start);
  const wanted = await testbed.follow(topics.wantedJobs);
  const changes = await testbed.follow(topics.change);

  /** Every RPC of the board, as one caller. */
  const as = (caller) => Object.assign({}, ...SERVICES.map((each) => testbed.client(each, caller)));
  const api = as(admin);
  const get = (card) => api.getCard({ card });
  const projectOf = (card) => card.split('-')[0];
  const jobsOf = (card) => wanted.get(`board/${card}`)?.jobs ?? [];
  const reported = new Set();
  let projects = 0;

  /** Waits for the card's next round, and plays the runner that has it. */
  async function nextRound(card, agent?) {
    const { id, ...round } = await until(async () =>
      (await get(card)).rounds.find(
        (each) =>
          each.phase === 'queued' && !reported.has(each.id) && (agent ?? each.agent) === each.agent,
      ),
    );
    reported.add(id);
    const project = projectOf(card);
    const job = await until(() => jobsOf(card).find((each) => each.id === id));
    const tools = as({ kind: 'round', id, attempt: id, project, card });
    const report = (status) =>
      testbed.publish(topics.jobStatus, {
        id,
        owner: 'board',
        project,
        card,
        runner: 'r',
        startTime: new Date(),
        ...status,
      });
    const brief = await tools.getBrief({});
    await report({ state: JobState.RUNNING, progress: { activity: Activity.RUNNING } });
    await until(async () => (await get(card)).rounds[round.number - 1].phase !== 'queued');

    async function end({
      result = Result.SUCCEEDED,
      summary = '',
      commit = undefined,
      heard = brief.lastMessage,
      usage = undefined,
      forkPoint = undefined,
      refusedHosts = [],
      ...outcome
    } = {}) {
      await report({
        state: JobState.ENDED,
        progress: { commit, heardMessage: heard, usage, forkPoint, refusedHosts },
        outcome: { result, summary, ...outcome },
      });
      await until(() => !jobsOf(card).some((each) => each.id === id));
    }
    return { ...round, job, tools, brief: brief.text, report, end };
  }

  return {
    testbed,
    api,
    as,
    get,
    jobsOf,
    changes,
    nextRound,
    stopDispatcher,
    surveys,
    drafts,

    async restart() {
      await running.stop();
      running = await testbed.start(start);
    },

    /** A card that stands in Finished, green at the commit a1. */
    async finished(project, fields = {}) {
      const card = await this.add(project, { column: 'in_progress', ...fields });
      await (await nextRound(card)).end({ commit: 'a1' });
      await this.pullRequest(card, 'a1');
      await this.shows(card, { column: 'finished' });
      return card;
    },

    async project(settings = {}) {
      const key = `P${[...`${++projects}`].map((digit) => 'ABCDEFGHIJ'[digit]).join('')}`;
      await api.createProject({ key, repository: '/repo', checkCommand: 'npm test', ...settings });
      return key;
    },

    add: async (project, fields = {}) =>
      (await api.createCard({ project, title: 'A card', ...fields })).key,

    /** Waits until the card matches. */
    shows: (card, expected) =>
      eventually(async () => expect(await get(card)).toMatchObject(expected), 10_000),

    /** Plays the release service, once it has been told of this commit. */
    async pullRequest(card, commit, facts = {}) {
      const { branch } = await until(
        () => changes.get(card)?.commit === commit && changes.get(card),
      );
      const commits = { head: commit, judgedCommit: commit, seenCommit: commit };
      const base = { project: projectOf(card), card, number: 1, branch, baseBranch: 'main' };
      await testbed.publish(topics.pullRequest, {
        ...base,
        ...commits,
        state: 'open',
        checksState: 'passed',
        ...facts,
      });
    },

    async editWorkflow(project, edit, { caller = admin, successors = {} } = {}) {
      const { workflow } = await api.getWorkflow({ project });
      edit(workflow);
      return as(caller).applyWorkflow({ project, proposal: { workflow, successors } });
    },

    history: async (card) => (await api.listHistory({ card })).entries,
  };
}
