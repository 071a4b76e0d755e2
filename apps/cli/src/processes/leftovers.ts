import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, type ProcessIdentity } from '../home/process-identity.js';
import { stateFile } from '../home/state.js';

const GRACE_MS = 10_000;

/**
 * Ends the processes that a killed `up` recorded as its own, known by id and moment of birth.
 * Agents are not among them. The caller holds the lock on the home folder.
 */
export async function endLeftovers(progress: (sentence: string) => void): Promise<void> {
  const earlier = stateFile.read();
  // A copy of a running installation's folder names processes that are not left over at all.
  if (!earlier || isAlive(earlier.supervisor)) return;
  const left = earlier.processes.flatMap(({ identity }) => identity ?? []).filter(isAlive);
  if (left.length > 0) progress('Ending what an earlier run left behind');
  await Promise.all(left.map(end));
}

async function end(leftover: ProcessIdentity): Promise<void> {
  // For Postgres this is the shutdown that does not wait for its clients.
  signal(leftover, 'SIGINT');
  for (const deadline = Date.now() + GRACE_MS; isAlive(leftover); await sleep(20)) {
    if (Date.now() > deadline) signal(leftover, 'SIGKILL');
  }
}

function signal({ pid }: ProcessIdentity, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
