import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { HOME } from '../home/files.js';
import { isAlive } from '../home/process-identity.js';
import { liveState, notRunning, type State } from '../home/state.js';
import { sentenceOf } from '../terminal/output.js';
import { properties, table } from '../terminal/table.js';
import { paragraphs } from '../terminal/text.js';

interface ProcessStatus {
  name: string;
  /** Unset while the process is not running. */
  pid?: number;
  ready: boolean;
  problem?: string;
}

interface Status {
  url: string;
  grpc: string;
  home: string;
  /** The process id of `up` itself. */
  pid: number;
  processes: ProcessStatus[];
  /** One sentence that says what is not ready. Unset if everything is. */
  problem?: string;
}

export async function readStatus(): Promise<Status> {
  const state = liveState();
  if (!state) throw notRunning();
  const processes = state.processes.flatMap(({ names, identity, ready, problem }) => {
    // A process may have died a moment ago, before `up` could note it.
    const pid = identity && isAlive(identity) ? identity.pid : undefined;
    return names.map((name) => ({ name, pid, ready: ready && pid !== undefined, problem }));
  });
  const { url, grpc, supervisor } = state;
  const problem = problemOf(state.phase, processes) ?? (await probe(processes));
  return { url, grpc, home: HOME, pid: supervisor.pid, processes, problem };
}

export async function isRunnerConnected(): Promise<boolean> {
  const fleet = client(FleetServiceDefinition);
  const runners = await allPages('runners', (page) =>
    fleet.listRunners(page, { deadlineMs: 5000 }),
  );
  return runners.some(({ connected }) => connected);
}

/** Live processes may still fail to reach one another. This one call tests most of them. */
async function probe(processes: ProcessStatus[]): Promise<string | undefined> {
  const runner = processes.find(({ name }) => name === 'runner');
  try {
    if ((await isRunnerConnected()) || !runner) return undefined;
    runner.ready = false;
    return 'The runner has not connected again yet; ask again in a moment.';
  } catch (error) {
    return sentenceOf(error);
  }
}

function problemOf(phase: State['phase'], processes: ProcessStatus[]): string | undefined {
  if (phase === 'starting') return 'Yardmaster is still starting; ask again in a moment.';
  if (phase === 'stopping') return 'Yardmaster is stopping; start it again with `yardmaster up`.';
  const waiting = processes.filter(({ ready }) => !ready);
  if (waiting.length === 0) return undefined;
  const names = waiting.map(({ name }) => name).join(', ');
  const cause = waiting.find(({ problem }) => problem)?.problem?.replace(/\.$/, '');
  return `Yardmaster is restarting ${names}${cause ? ` (${cause})` : ''}; ask again in a moment.`;
}

export function statusPage({ url, grpc, home, processes }: Status): string {
  const rows = processes.map(({ name, pid, ready }) => [name, pid, ready ? 'ready' : 'not ready']);
  return paragraphs(
    properties({ Board: url, gRPC: grpc, Home: home }),
    table([['PROCESS', 'PID', 'STATE'], ...rows]),
  );
}
