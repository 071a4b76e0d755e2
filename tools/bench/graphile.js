import { Logger, makeWorkerUtils, run } from 'graphile-worker';
import { EventEmitter, once } from 'node:events';

const logger = new Logger(() => () => undefined);

/** graphile-worker with its default settings on the rig's Postgres: a queue and nothing else. */
export async function openGraphile({ databaseUrl: connectionString }) {
  const utils = await makeWorkerUtils({ connectionString, logger });
  await utils.migrate();
  const started = new EventEmitter();
  const taskList = { job: () => void started.emit('job', performance.now()) };
  let worker;
  const work = async () => {
    worker ??= await run({ connectionString, logger, taskList, noHandleSignals: true });
  };

  return {
    /** Milliseconds from the start of adding a job until its task runs. */
    async addToStart() {
      await work();
      const start = performance.now();
      const [[time]] = await Promise.all([once(started, 'job'), utils.addJob('job')]);
      return time - start;
    },

    /** The jobs are added beforehand, so only taking and completing them is timed. */
    async jobsPerSecond(count) {
      await worker?.stop();
      worker = undefined;
      await utils.addJobs(
        Array.from({ length: count }, () => ({ identifier: 'job', payload: {} })),
      );
      const times = [];
      const last = new Promise((done) =>
        started.on('job', (t) => times.push(t) === count && done()),
      );
      await work();
      await last;
      started.removeAllListeners('job');
      return ((count - 1) * 1000) / (times.at(-1) - times[0]);
    },

    async close() {
      await worker?.stop();
      await utils.release();
    },
  };
}
