import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { inSpan } from '#telemetry';
import type { AttemptFolder, Report } from '../disk/attempt-folder.js';
import { retryWhileDiskFull } from '../disk/full-disk.js';
import { retryUntilReachable } from '../gateway-client.js';
import type { HolderJob, JobContext, JobKind } from '../jobs/job-kind.js';
import { kindOf } from '../jobs/job-kinds.js';
import { failure, outcome, STOPPED } from '../outcomes.js';
import type { RunnerContext } from '../runner-context.js';
import { HolderClient } from './holder-client.js';
import { Reporter } from './reporter.js';
import { AttemptSignals } from '../signals.js';
import { supervise } from './supervision.js';
import { TranscriptUploader } from './transcript-uploader.js';

/** The outcome waits this long for the transcript, so that whoever sees a job end finds it whole. */
const TRANSCRIPT_WAIT_MS = 3000;

const HOLDER_DIED = outcome(
  Result.FAILED,
  'The process that held this job died, perhaps with its machine; what it had done is kept, so run the card again.',
);

/** One attempt, from its assignment until its folder is removed. A restarted runner can resume any step. */
export class Attempt {
  /** Whether the dispatcher has acknowledged the outcome. */
  acknowledged = false;
  readonly signals = new AttemptSignals();
  private readonly kind: JobKind;
  private readonly reporter: Reporter;
  private readonly transcript: TranscriptUploader;

  constructor(
    private readonly folder: AttemptFolder,
    private readonly runner: RunnerContext,
    private readonly onAcknowledged: () => void,
  ) {
    this.kind = kindOf(folder.job);
    this.reporter = new Reporter(folder, runner.gateway, this.signals, this.kind);
    this.transcript = new TranscriptUploader(folder, runner.gateway, this.signals.detached);
    this.signals.apply(folder.job);
  }

  /** If this fails, the lease runs out, and the runner's next start resumes the attempt. */
  async run(): Promise<void> {
    const { folder, runner, kind, signals } = this;
    const { job, assignment } = folder;
    const attributes = {
      'yardmaster.service': 'runner',
      'yardmaster.card': job.card,
      'yardmaster.job': job.id,
    };
    await inSpan('runner.attempt', { parent: assignment.traceparent, attributes }, async () => {
      const report =
        folder.finalReport.read() ??
        (await runner.worktrees.withLock(job.project, kind.worktree, () => this.conclude()));
      const result = report.outcome?.result;
      runner.logger.info({ card: job.card, job: job.id, result }, 'An attempt ended');
      await this.close(report);
    }).catch((err: unknown) => {
      if (!signals.detached.aborted)
        runner.logger.error({ err, card: job.card }, 'Lost an attempt');
    });
  }

  /** Takes the job to its outcome, and writes the final report to disk. */
  private async conclude(): Promise<Report> {
    const { detached, fenced } = this.signals;
    let final = await this.perform().catch(failure);
    detached.throwIfAborted();
    if (fenced.aborted) {
      final = await this.saveFencedWork().catch(failure);
      detached.throwIfAborted();
    }
    const failed = [Result.FAILED, Result.LIMITED].includes(final.result);
    const report = { progress: this.reporter.progress, outcome: final };
    try {
      if (fenced.aborted || failed) this.folder.notice(final.summary);
      this.folder.finalReport.write(report);
    } catch (err) {
      // On a full disk the outcome is still reported, and only the dispatcher keeps it.
      this.runner.logger.warn({ err, card: this.folder.job.card }, 'Could not note an outcome');
    }
    return report;
  }

  /** Takes the job through the steps of its kind: prepare, run and finish. */
  private async perform(): Promise<Outcome> {
    const { folder, kind, signals, reporter, transcript } = this;
    let context: JobContext;
    let holder: HolderClient | undefined;
    try {
      context = await this.openWorkspace();
      if (!('prepare' in kind)) return await kind.run(context);
      holder = existsSync(folder.socket)
        ? await HolderClient.dial(folder.socket)
        : await inSpan('runner.prepare', {}, () => this.startHolder(kind, context));
    } catch (error) {
      if (signals.stopped.aborted) return STOPPED;
      throw error;
    }
    reporter.worktree = context.worktree;
    const span = kind.hasAgent ? 'runner.agent' : 'runner.command';
    const supervision = { ...context, kind, reporter, transcript };
    if (holder) await inSpan(span, {}, () => supervise(holder, supervision));
    signals.fenced.throwIfAborted();
    const ran = folder.state.read()?.outcome ?? HOLDER_DIED;
    return kind.finish?.(ran, context) ?? ran;
  }

  /** An attempt that has been started stays with the repository that it was started in. */
  private async openWorkspace(): Promise<JobContext> {
    const { folder, runner, kind, signals, reporter } = this;
    const { project, card } = folder.job;
    const signal = signals.stopped;
    const ask = () => runner.gateway.repositories.getRepository({ project }, { signal });
    const repository = folder.launch.read()?.repository ?? (await retryUntilReachable(signal, ask));
    const { worktree, home } = kind;
    const place = { project, card, worktree, home, scratch: folder.scratch };
    const workspace = runner.worktrees.workspace(place, repository);
    return { ...workspace, folder, runner, signals, confirmLease: reporter.confirmLease };
  }

  private async startHolder(kind: HolderJob, context: JobContext): Promise<HolderClient> {
    const { folder, runner } = this;
    const prepared = await kind.prepare(context);
    const { savedRef, notes, commit, secrets, changesCheckout, ...rest } = prepared;
    if (savedRef)
      folder.notice(`Earlier work that could not stay on the branch is in ${savedRef}.`);
    for (const note of notes) folder.notice(note);
    const { repository } = context.checkout.origin;
    const lastMessage = prepared.agent?.brief.lastMessage ?? 0;
    folder.launch.write({ repository, lastMessage, savedRef, notes, commit });

    const cgroup = await runner.limits.create(folder);
    const holder = await runner.holders.take(folder, () => this.checkStillWanted());
    const hasSetUp = kind.run.setupCommand !== '' || changesCheckout;
    const spec = {
      ...kind.run,
      ...rest,
      folder: folder.path,
      cgroup,
      since: folder.assignment.time,
      seconds: folder.job.timeLimitSeconds || kind.run.defaultSeconds,
      inWorktree: context.worktree !== undefined,
      waitsAfterSetUp: kind.afterSetUp !== undefined && hasSetUp,
      secrets: [folder.assignment.token, ...secrets],
    };
    holder.send({ type: 'start', spec });
    return holder;
  }

  /**
   * Fencing: a job starts only on a lease that was confirmed recently. This loops, because the
   * runner may have been frozen at any point, even while it waited for the confirmation.
   */
  private async checkStillWanted(): Promise<void> {
    let askedAt = this.folder.assignment.time;
    while (Date.now() - askedAt > this.runner.leaseMs / 3) {
      askedAt = Date.now();
      await this.reporter.confirmLease();
    }
    this.signals.stopped.throwIfAborted();
  }

  /** Another attempt has the job now. This waits out a full disk, since nothing else would save the work. */
  private async saveFencedWork(): Promise<Outcome> {
    const { worktree } = this.reporter;
    const saved = await retryWhileDiskFull(this.runner.folder, this.signals.detached, async () => {
      worktree?.fence();
      return worktree?.remove();
    });
    const where = saved?.ref ? ` What it had not pushed is in ${saved.ref}.` : '';
    const stays = saved?.unsaved ? ` ${saved.unsaved}, so its worktree stays on the runner.` : '';
    return outcome(Result.STOPPED, `This attempt has lost its job.${where}${stays}`);
  }

  /** Sends the rest of the transcript and the final report, and removes the attempt's folder. */
  private async close(report: Report): Promise<void> {
    const { folder, runner, reporter, transcript } = this;
    const { detached, fenced } = this.signals;
    const uploaded = retryUntilReachable(detached, () => transcript.catchUp()).catch(
      (err: unknown) => {
        if (!detached.aborted) runner.logger.warn({ err }, 'A transcript was refused');
      },
    );
    await Promise.race([uploaded, sleep(TRANSCRIPT_WAIT_MS, undefined, { ref: false })]);
    await reporter.sendFinal(report).catch((error: unknown) => {
      if (!fenced.aborted) throw error;
    });
    this.acknowledged = true;
    this.onAcknowledged();
    runner.holders.warm();
    await uploaded;
    detached.throwIfAborted();
    await runner.limits
      .remove(folder)
      .catch((err: unknown) => runner.logger.warn({ err }, "A job's cgroup stays"));
    await folder.remove();
  }
}
