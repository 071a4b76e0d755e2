import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Process ids are reused, so a process is identified by its id and its start time (`birth`). */
export interface ProcessIdentity {
  pid: number;
  birth: string;
}

/** Returns undefined for a process that has ended. */
export function identify(pid: number): ProcessIdentity | undefined {
  try {
    const { state, birth } = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
    return state?.startsWith('Z') ? undefined : { pid, birth };
  } catch {
    return undefined;
  }
}

export function isAlive({ pid, birth }: ProcessIdentity): boolean {
  return identify(pid)?.birth === birth;
}

function fromProc(pid: number) {
  // The program's name, in brackets, may itself hold spaces. The start time is in ticks since boot.
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return { state: fields[0], birth: `${boot}-${fields[19]}` };
}

function fromPs(pid: number) {
  const line = execFileSync('/bin/ps', ['-o', 'state=,lstart=', '-p', `${pid}`], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state, ...start] = line.trim().split(/[\s:]+/);
  return { state, birth: start.join('-') };
}
