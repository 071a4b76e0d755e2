import { execa } from 'execa';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * The time that Postgres gets to write its last checkpoint. A kill loses nothing, but means a
 * recovery.
 */
export const GRACE_MS = 20_000;

/** The command line of every process, by id. A process that has died has none. */
export async function commandLines(): Promise<Map<number, string>> {
  if (process.platform !== 'linux') {
    const { stdout } = await execa('ps', ['-axww', '-o', 'pid=,args='], { lines: true });
    return new Map(stdout.map((line) => [parseInt(line), line.replace(/^\s*\d+ /, '')]));
  }
  const lines = new Map<number, string>();
  for (const pid of (await readdir('/proc')).map(Number).filter(Number.isInteger)) {
    const line = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
    lines.set(pid, line.replaceAll('\0', ' ').trim());
  }
  return lines;
}

/**
 * Ends the processes with this command line, with SIGKILL after the grace period, and waits for
 * that.
 */
export async function endProcesses(commandLine: RegExp, firstSignal: NodeJS.Signals) {
  const deadline = Date.now() + GRACE_MS;
  const asked = new Set<number>();
  for (;;) {
    const left = [...(await commandLines())].filter(([, line]) => commandLine.test(line));
    if (left.length === 0) return;
    for (const [pid] of left) {
      if (Date.now() > deadline) signalProcess(pid, 'SIGKILL');
      else if (!asked.has(pid)) signalProcess(pid, firstSignal);
      asked.add(pid);
    }
    await sleep(25);
  }
}

export function signalProcess(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
