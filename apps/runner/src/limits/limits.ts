import { randomUUID } from 'node:crypto';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { trySignal } from '#signals';
import type { AttemptFolder } from '../disk/attempt-folder.js';
import { type RunnerFolder, segment } from '../disk/runner-folder.js';
import type { RunnerSettings } from '../settings.js';
import { StateFile } from '../state-file.js';
import { enableControllers, findHierarchy, type Hierarchy } from './hierarchy.js';
import { createCgroup, type JobCgroup, type LimitValues, removeCgroup } from './job-cgroup.js';

/** One job alone then leaves enough for the runner, and for whatever else the machine runs. */
const USUAL_SHARE_OF_MEMORY = 0.75;

export interface LimitsStatus {
  inForce: boolean;
  message: string;
}

const statusIn = ({ path }: RunnerFolder) =>
  new StateFile<LimitsStatus & { pid: number }>(join(path, 'limits.json'));
const cgroupOf = ({ path }: AttemptFolder) => new StateFile<JobCgroup>(join(path, 'cgroup.json'));

/** Limits each job's memory and processes, where the machine lets the runner do so. */
export class Limits {
  private constructor(
    private readonly values: LimitValues,
    private readonly hierarchy?: Hierarchy,
  ) {}

  /** This must come before tmux starts, whose server would otherwise be in the way under cgroup v2. */
  static async open(folder: RunnerFolder, settings: RunnerSettings): Promise<Limits> {
    const values = valuesOf(settings);
    const { hierarchy, ...status } = await survey(values, async (found) => {
      enableControllers(found);
      const trial = below(found, values, randomUUID());
      try {
        createCgroup(trial);
      } finally {
        await removeCgroup(trial);
      }
    });
    try {
      statusIn(folder).write({ ...status, pid: process.pid });
    } catch {
      // A runner must start on a full disk, and only `doctor` reads this.
    }
    return new Limits(values, hierarchy);
  }

  /** A runner's cgroup is not this shell's, so a running one is asked in place of the machine. */
  static async status(folder: RunnerFolder, settings: RunnerSettings): Promise<LimitsStatus> {
    const running = statusIn(folder).read();
    if (running && trySignal(running.pid, 0)) return running;
    const { inForce, message } = await survey(valuesOf(settings));
    return { inForce, message: `For a runner that is started from this shell: ${message}` };
  }

  /** The cgroup is noted before it is made, so that a later runner removes it, wherever that runs. */
  async create(attempt: AttemptFolder): Promise<JobCgroup | undefined> {
    // An earlier runner may have come this far with the attempt, from another cgroup.
    await this.remove(attempt);
    if (!this.hierarchy) return undefined;
    const cgroup = below(this.hierarchy, this.values, attempt.id);
    cgroupOf(attempt).write(cgroup);
    createCgroup(cgroup);
    return cgroup;
  }

  async remove(attempt: AttemptFolder): Promise<void> {
    const cgroup = cgroupOf(attempt).read();
    if (cgroup) await removeCgroup(cgroup);
  }
}

function valuesOf({ limits: { memoryMb, processes } }: RunnerSettings): LimitValues {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return { memoryMb: memoryMb ?? Math.floor((bytes * USUAL_SHARE_OF_MEMORY) / 2 ** 20), processes };
}

function below({ version, memory, pids }: Hierarchy, values: LimitValues, id: string): JobCgroup {
  const name = `yardmaster-job-${segment(id)}`;
  return { version, memory: join(memory, name), pids: join(pids, name), ...values };
}

async function survey(
  { memoryMb, processes }: LimitValues,
  prepare?: (hierarchy: Hierarchy) => Promise<void>,
): Promise<LimitsStatus & { hierarchy?: Hierarchy }> {
  const none = "Jobs' memory and processes are not limited, because";
  if (!memoryMb && !processes) {
    return { inForce: false, message: `${none} "limits" in runner.json turns that off.` };
  }
  try {
    const hierarchy = findHierarchy();
    await prepare?.(hierarchy);
    const memory = memoryMb ? `${memoryMb} MB of memory` : 'any amount of memory';
    const message = `Each job may use ${memory} and ${processes || 'any number of'} processes and threads (cgroup v${hierarchy.version}).`;
    return { inForce: true, message, hierarchy };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      inForce: false,
      message: `${none} ${code ? `the kernel refuses (${message})` : message}.`,
    };
  }
}
