import { Logger, makeWorkerUtils, run, type Runner } from 'graphile-worker';
import { EventEmitter, once } from 'node:events';
import type { Environment } from './environment.js';

const logger = new Logger(() => () => undefined);

/** The baseline: graphile-worker, a plain job queue, with its default settings on the same Postgres. */
export async function openGraphile({ databaseUrl: connectionString }: Environment) {
  const utils = await makeWorkerUtils({ connectionString, logger });
  await utils.migrate();
  const started = new EventEmitter();
  const taskList = { job: () => void started.emit('job', performance.now()) };
  let worker: Runner | undefined;
  const work = async () => {
    worker ??= await run({ connectionString, logger, taskList, noHandleSignals: true });
  };

  return {
    /** Milliseconds from the start of adding a job until its task runs. */
    async addToStart() {
      await work();
      const start = performance.now();
      const [[time]] = await Promise.all([
        once(started, 'job') as Promise<[number]>,
        utils.addJob('job', {}),
      ]);
      return time - start;
    },

    /** The jobs are added beforehand, so only taking and completing them is timed. */
    async jobsPerSecond(count: number) {
      await worker?.stop();
      worker = undefined;
      await utils.addJobs(
        Array.from({ length: count }, () => ({ identifier: 'job', payload: {} })),
      );
      const times: number[] = [];
      const last = new Promise<void>((done) =>
        started.on('job', (time: number) => times.push(time) === count && done()),
      );
      await work();
      await last;
      started.removeAllListeners('job');
      return ((count - 1) * 1000) / (Math.max(...times) - Math.min(...times));
    },

    async close() {
      await worker?.stop();
      await utils.release();
    },
  };
}
