import { setMaxListeners } from 'node:events';
import { mkdtemp, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Cluster, savePostMortem, startCluster } from './cluster/cluster.js';
import { type Server, startServer } from './cluster/server.js';
import { type Evidence, gather, settle } from './evidence.js';
import { check, roundsOf } from './promises.js';
import { type Records, runWorkload, type WorkloadOptions } from './workload.js';

interface RunOptions extends Omit<WorkloadOptions, 'log'> {
  print: (line: string) => void;
  /** It is called at the end, while the services are still up. */
  afterwards?: (cluster: Cluster, records: Records) => Promise<void>;
}

export type Report = Awaited<ReturnType<typeof runFaults>>;

/** Makes one fault run. It ends every process that it started, and keeps the logs unless it was clean. */
export async function runFaults({ print, afterwards, ...options }: RunOptions) {
  const { seed } = options;
  const began = Date.now();
  const seconds = () => Math.round((Date.now() - began) / 1000);
  const log = (text: string) =>
    print(`${new Date().toISOString().slice(11, 19)} seed ${seed}: ${text}`);
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'yardmaster-faults-')));
  const logs = join(folder, 'logs');
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  const closers: (() => unknown)[] = [];
  const atClose = (closer: () => unknown) => void closers.unshift(closer);
  let server: Server | undefined;
  let clean = false;
  try {
    server = await startServer({ seed, folder, logs, signal: over.signal, atClose });
    const cluster = await startCluster(server);
    log(`ready after ${seconds()} s, with logs in ${logs}`);
    const records = await runWorkload(cluster, { ...options, log });
    await settle(cluster, records);
    const evidence = await gather(cluster, records);
    await writeFile(join(logs, 'evidence.json'), JSON.stringify(evidence));
    const report = {
      seed,
      seconds: seconds(),
      ...summarise(evidence),
      violations: check(evidence),
    };
    await afterwards?.(cluster, records);
    clean = report.violations.length === 0;
    return report;
  } finally {
    if (server && !clean) {
      await savePostMortem(server).catch(({ message }: Error) => log(`no post-mortem: ${message}`));
    }
    over.abort();
    for (const closer of closers.splice(0)) await closer();
    const paths = clean ? [''] : (await readdir(folder)).filter((name) => name !== 'logs');
    for (const path of paths)
      await rm(join(folder, path), { recursive: true, force: true, maxRetries: 3 });
    if (!clean) log(`the logs are kept in ${logs}`);
  }
}

function summarise({ cards, faults, leftOut, runs, repositories }: Evidence) {
  const faultsByKind: Record<string, number> = {};
  for (const { kind } of faults) faultsByKind[kind] = (faultsByKind[kind] ?? 0) + 1;
  return {
    cards: cards.length,
    merged: repositories.flatMap(({ merges }) => merges).length,
    agentRuns: runs.length,
    /** These were ended by Stop, or by a fault on their runner. */
    agentRunsCutShort: runs.filter((run) => roundsOf(run, cards).length === 0).length,
    faults: faults.length,
    faultsByKind,
    leftOut,
  };
}
