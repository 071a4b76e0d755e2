import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { Activity, type Progress } from '#contracts/dispatcher/v1/job';
import { Refusal } from '#refusal';
import type { AttemptFolder, Report } from '../disk/attempt-folder.js';
import { type Gateway, retryUntilReachable } from '../gateway-client.js';
import { STARTING } from '../holder-protocol.js';
import type { JobKind } from '../jobs/job-kind.js';
import type { Worktree } from '../worktrees/worktree.js';
import type { AttemptSignals } from '../signals.js';

/** This is longer than a model thinks, and longer than most builds stay quiet. */
const SILENT_AFTER_MS = 15 * 60_000;

/** Reports one attempt to the dispatcher. Reports go one at a time, since each replaces the last. */
export class Reporter {
  /** This is set once the worktree is ready. Before that, its branch may be another round's. */
  worktree?: Worktree;
  private readonly mutex = pLimit(1);
  private lastSent?: string;

  constructor(
    private readonly folder: AttemptFolder,
    private readonly gateway: Gateway,
    private readonly signals: AttemptSignals,
    private readonly kind: JobKind,
  ) {}

  get progress(): Progress | undefined {
    const progress = this.folder.state.read()?.progress ?? (this.worktree && STARTING);
    return progress && { ...progress, ...this.worktree?.progress, silentSince: this.silentSince };
  }

  /** The time comes from the holder's files, so that it outlasts a restart of the runner. */
  private get silentSince(): Date | undefined {
    const { state, spool } = this.folder;
    const { progress, outcome } = state.read() ?? {};
    if (!this.kind.hasAgent || !progress || outcome || progress.activity === Activity.WAITING)
      return undefined;
    const times = [spool, state.path].map(
      (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    );
    const last = Math.max(...times);
    return Date.now() - last >= SILENT_AFTER_MS ? new Date(last) : undefined;
  }

  async reportChanges(): Promise<void> {
    if (JSON.stringify(this.progress) !== this.lastSent) await this.confirmLease();
  }

  /** Fencing: reports progress, and rejects if the attempt is stale. It waits out an outage. */
  readonly confirmLease = (): Promise<void> => this.send(() => ({ progress: this.progress }));

  sendFinal({ progress, outcome }: Report): Promise<void> {
    // The outcome was read from a JSON file, where the time is a string.
    const resetTime = outcome?.resetTime && new Date(outcome.resetTime);
    return this.send(() => ({
      progress: progress && { ...progress, silentSince: undefined },
      outcome: outcome && { ...outcome, resetTime },
    }));
  }

  private send(compose: () => Report): Promise<void> {
    const signal = this.signals.fenced;
    const once = async () => {
      const report = compose();
      await this.gateway.dispatcher.reportAttempt(
        { attempt: this.folder.id, ...report },
        { signal },
      );
      this.lastSent = JSON.stringify(report.progress);
    };
    return this.mutex(() => retryUntilReachable(signal, once)).catch((error: unknown) => {
      if (error instanceof Refusal && error.reason === 'STALE_ATTEMPT') {
        this.signals.apply({ stale: true });
      }
      throw error;
    });
  }
}
