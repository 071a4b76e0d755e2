import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import type { AttemptFolder } from '../disk/attempt-folder.js';
import type { JobSpec, RunSpec, SetUpReport } from '../holder-protocol.js';
import type { RunnerContext } from '../runner-context.js';
import type { AttemptSignals } from '../signals.js';
import type { Prepared } from '../worktrees/preparation.js';
import type { Workspace, WorkspaceChoice } from '../worktrees/worktrees.js';

export type JobKind = HolderJob | RunnerJob;

interface Traits extends WorkspaceChoice {
  /** What the CLI calls the job when it lists what is running. */
  label: string;
  /** The job has the span `runner.agent`, and is reported when it has been silent for long. */
  hasAgent?: boolean;
}

/**
 * A job that runs the repository's code, and so runs under a holder, in the sandbox. The runner may
 * restart between any two steps, so they share state only through the attempt's folder.
 */
export interface HolderJob extends Traits {
  /** Fills the checkout and fetches what the holder needs. It is repeated until a holder has started. */
  prepare(context: JobContext): Promise<PreparedJob>;
  /** This is data, because the holder is another process and knows no kinds of job. */
  run: RunSpec;
  /** The holder waits for this between the set-up command and the rest of the job. */
  afterSetUp?: (context: JobContext, report: SetUpReport) => Promise<void>;
  /** Returns the outcome to report, once the holder has exited. It must be safe to repeat. */
  finish?(ran: Outcome, context: JobContext): Promise<Outcome>;
}

/** A job that the runner does by itself, without a holder. */
export interface RunnerJob extends Traits {
  run(context: JobContext): Promise<Outcome>;
}

export interface JobContext extends Workspace {
  folder: AttemptFolder;
  runner: RunnerContext;
  signals: AttemptSignals;
  /** Fencing: rejects if the dispatcher has given the job to another attempt. */
  confirmLease: () => Promise<void>;
}

export interface FilledCheckout extends Prepared {
  /** The commit of a throwaway checkout. */
  commit?: string;
}

type PreparedParts = 'shell' | 'network' | 'companyProxy' | 'install' | 'files' | 'services';

export type PreparedJob = Omit<FilledCheckout, 'files'> &
  Pick<JobSpec, PreparedParts | 'secrets' | 'agent' | 'recording'> & {
    /** The project's environment counts as set-up, even without a set-up command. */
    changesCheckout: boolean;
  };

/** The defaults of a job whose commands judge a commit: when they fail, the commit is rejected. */
export const COMMAND_DEFAULTS = {
  setUpFailure: Result.REJECTED,
  defaultSeconds: 2 * 60 * 60,
  timeoutResult: Result.REJECTED,
  timeoutRemedy: 'find what hangs, or make it quicker',
};
