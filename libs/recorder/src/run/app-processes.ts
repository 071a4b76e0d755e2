import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { trySignal } from '#signals';

const GRACE_MS = 5000;

/** Every process of the app inherits this variable, even one that leaves its process group. */
export const MARK = 'YARDMASTER_DEMO_APP';

/** Returns a function that stops the app. If the recorder is killed first, a watchdog shell does it. */
export function guardProcesses(group: number, mark: string): () => Promise<void> {
  const script = `read -r _; kill -TERM -$0 && sleep ${GRACE_MS / 1000} && kill -KILL -$0`;
  const watchdog = spawn('/bin/sh', ['-c', script, String(group)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return async () => {
    const deadline = Date.now() + GRACE_MS;
    for (const target of living(group, mark)) trySignal(target, 'SIGTERM');
    while (living(group, mark).length > 0 && Date.now() < deadline) await sleep(50);
    for (const target of living(group, mark)) trySignal(target, 'SIGKILL');
    watchdog.kill('SIGKILL');
  };
}

function living(group: number, mark: string): number[] {
  if (process.platform !== 'linux') return trySignal(-group, 0) ? [-group] : [];
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
        const [state, , itsGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
        if (state === 'Z') return false;
        if (Number(itsGroup) === group) return true;
        return readFileSync(`/proc/${pid}/environ`).includes(`${MARK}=${mark}`);
      } catch {
        return false;
      }
    });
}
