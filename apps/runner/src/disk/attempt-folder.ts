import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '#contracts/dispatcher/v1/job';
import type { Assignment, ReportAttemptRequest } from '#contracts/dispatcher/v1/runner';
import type { Repository } from '#contracts/release/v1/repository';
import { type HolderState, SPOOL_FILE, spoolLine, STATE_FILE } from '../holder-protocol.js';
import { StateFile } from '../state-file.js';
import { DISCARDED, discardTree, removeTree } from './remove-tree.js';
import { pathsIn, type RunnerFolder, segment } from './runner-folder.js';

interface Received extends Assignment {
  job: Job;
  time: number;
}

/** What a restarted runner needs to finish a started attempt without asking the server. */
export interface Launch {
  repository: Repository;
  lastMessage: number;
  savedRef?: string;
  /** Sentences about what happened while the checkout was prepared. */
  notes?: string[];
  /** The commit of a throwaway checkout. */
  commit?: string;
  /** What a trial's set-up command has left, once it has passed. */
  leftovers?: { names: string[]; count: number };
}

export type Report = Partial<Omit<ReportAttemptRequest, 'attempt'>>;

const assignmentIn = (path: string) => new StateFile<Received>(join(path, 'assignment.json'));

/** An attempt's folder. The files that exist in it show how far the attempt has come. */
export class AttemptFolder {
  readonly id: string;
  readonly job: Job;
  readonly socket: string;
  readonly spool: string;
  /** A job may write here. The folder is removed with the attempt. */
  readonly scratch: string;
  readonly launch: StateFile<Launch>;
  /** The path of the kept install that the attempt uses, which is then not evicted. */
  readonly install: StateFile<string>;
  readonly state: StateFile<HolderState>;
  readonly finalReport: StateFile<Report>;

  private constructor(
    readonly path: string,
    readonly assignment: Received,
  ) {
    this.id = assignment.attempt;
    this.job = assignment.job;
    this.socket = join(path, 'holder.sock');
    this.spool = join(path, SPOOL_FILE);
    this.scratch = join(path, 'scratch');
    this.launch = new StateFile(join(path, 'launch.json'));
    this.install = new StateFile(join(path, 'install.json'));
    this.state = new StateFile(join(path, STATE_FILE));
    this.finalReport = new StateFile(join(path, 'conclusion.json'));
  }

  static create(runner: RunnerFolder, assignment: Assignment, job: Job): AttemptFolder {
    const path = join(runner.attempts, segment(assignment.attempt));
    const received = { ...assignment, job, time: Date.now() };
    try {
      assignmentIn(path).write(received);
    } catch (error) {
      rmSync(path, { recursive: true, force: true });
      throw error;
    }
    return new AttemptFolder(path, received);
  }

  /** Lists the attempts, oldest first. */
  static list(runner: RunnerFolder): AttemptFolder[] {
    return pathsIn(runner.attempts)
      .filter((path) => !path.endsWith(DISCARDED))
      .flatMap((path) => {
        const received = assignmentIn(path).read();
        return received ? [new AttemptFolder(path, received)] : [];
      })
      .sort((a, b) => a.assignment.time - b.assignment.time);
  }

  /** Finishes the removals that an earlier runner had begun. */
  static async sweep(runner: RunnerFolder): Promise<void> {
    const discarded = pathsIn(runner.attempts).filter((path) => path.endsWith(DISCARDED));
    for (const path of discarded) await removeTree(path);
  }

  /** Adds a sentence to the transcript, before the holder starts or after it has gone. */
  notice(notice: string): void {
    appendFileSync(this.spool, spoolLine({ notice }), { mode: 0o600 });
  }

  remove(): Promise<void> {
    return discardTree(this.path);
  }
}
