import { setTimeout as sleep } from 'node:timers/promises';
import { signalProcess } from '#embedded';
import { isAlive, type ProcessIdentity } from '../home/process-identity.js';
import { stateFile } from '../home/state.js';

const GRACE_MS = 10_000;

/**
 * Ends the child processes that a killed `up` recorded in its state file. Agents are not among
 * them. The caller must hold the lock on the home folder.
 */
export async function endOrphans(progress: (sentence: string) => void): Promise<void> {
  const earlier = stateFile.read();
  // In a copy of a running installation's folder, the recorded processes are not orphans.
  if (!earlier || isAlive(earlier.supervisor)) return;
  const orphans = earlier.processes.flatMap(({ identity }) => identity ?? []).filter(isAlive);
  if (orphans.length > 0) progress('Ending what an earlier run left behind');
  await Promise.all(orphans.map(end));
}

async function end(orphan: ProcessIdentity): Promise<void> {
  // SIGINT is Postgres's fast shutdown, which does not wait for clients.
  signalProcess(orphan.pid, 'SIGINT');
  for (const deadline = Date.now() + GRACE_MS; isAlive(orphan); await sleep(20)) {
    if (Date.now() > deadline) signalProcess(orphan.pid, 'SIGKILL');
  }
}
