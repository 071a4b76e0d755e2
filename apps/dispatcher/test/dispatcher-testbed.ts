import { randomUUID } from 'node:crypto';
import { topics } from '#bus';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { connectRunner, freeAddress, openTestbed, runnerCaller, service, until } from '#testing';
import { start } from '../src/main.js';

export const round = (fields = {}) => ({
  id: randomUUID(),
  round: { kind: 'work', program: 'command' },
  ...fields,
});
export const check = (fields = {}) => ({ id: randomUUID(), check: { command: 'true' }, ...fields });
export const demo = () => ({ id: randomUUID(), demo: { scenario: 'a.demo.json' } });
export const cleanup = (fields = {}) => ({ id: randomUUID(), cleanup: {}, ...fields });
export const tagged = (...names) => names.map((name) => ({ name, source: 'the project' }));
export const jobsOf = (runner) => runner.assignments.map(({ job }) => job.id);

/** A dispatcher whose backstop never comes, so that every start in a test is owed to an event. */
export async function openDispatcher(settings = {}) {
  const testbed = await openTestbed({ YARDMASTER_PLACEMENT_SWEEP_MS: '3600000', ...settings });
  const first = await testbed.start(start);
  const statuses = await testbed.follow(topics.jobStatus);
  const presences = await testbed.follow(topics.runnerPresence);
  const queue = testbed.client(QueueServiceDefinition, service);
  const runners = [];
  let projects = 0;

  const status = (job, expected) =>
    until(() => (expect(statuses.get(job.id)).toMatchObject(expected), statuses.get(job.id)));

  /** A job that is merely queued has no status yet. */
  const taken = ({ id }) =>
    until(
      async () => (await testbed.query('SELECT FROM dispatcher.job WHERE id = $1', [id])).length,
    );

  /** A project of a test's own, with runners that serve no other. */
  async function project({ maxRounds = 100, announced = true } = {}) {
    const key = `P${(projects++).toString().replace(/\d/g, (digit) => 'ABCDEFGHIJ'[digit])}`;
    const setLimit = (limit) => testbed.publish(topics.project, { key, maxRounds: limit });
    if (announced) {
      await setLimit(maxRounds);
      const heard = () => testbed.query('SELECT FROM dispatcher.project WHERE key = $1', [key]);
      await until(async () => (await heard()).length);
    }
    let cards = 0;
    const want = (number, jobs, { owner = 'board', ...options } = {}) => {
      const wanted = { owner, project: key, card: `${key}-${number}`, jobs };
      return testbed.publish(topics.wantedJobs, wanted, options);
    };
    const explain = async (...jobs) =>
      (await queue.explainJobs({ project: key, jobs: jobs.map(({ id }) => id) })).waits;
    return {
      key,
      setLimit,
      want,
      explain,
      /** Wants each job for a card of its own, in turn, and waits until the dispatcher has it. */
      async add(...jobs) {
        for (const job of jobs) {
          await want(1000 + cards++, [job]);
          await taken(job);
        }
      },
      waits: (job, expected) =>
        until(async () => (expect(await explain(job)).toMatchObject([expected]), true)),
      async runner({ caller = {}, ...options } = {}) {
        const identity = runnerCaller({ projects: [key], ...caller });
        const runner = await connectRunner(testbed, { caller: identity, ...options });
        runners.push(runner);
        return Object.assign(runner, { caller: identity });
      },
    };
  }

  return {
    testbed,
    first,
    queue,
    statuses,
    presences,
    status,
    taken,
    project,
    async replica() {
      const address = await freeAddress();
      return {
        address,
        ...(await testbed.start(start, { YARDMASTER_DISPATCHER_LISTEN: address })),
      };
    },
    async disconnectRunners() {
      await Promise.all(runners.splice(0).map((runner) => runner.disconnect()));
      const linked = () => testbed.query('SELECT FROM dispatcher.runner WHERE link IS NOT NULL');
      await until(async () => (await linked()).length === 0);
    },
  };
}
