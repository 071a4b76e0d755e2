import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import type { Instruction } from '#contracts/dispatcher/v1/runner';
import { inSpan } from '#telemetry';
import { uploadRecording } from '../demos/upload.js';
import { dropHolding } from '../disk/card.holding.js';
import { throughFullDisk } from '../disk/full-disk.js';
import { throughOutages } from '../gateway.client.js';
import type { Machine } from '../machine.js';
import { failure, outcome, STOPPED } from '../outcome.js';
import { withFindings } from '../trials/trial.js';
import type { Saved } from '../worktrees/saved-work.js';
import type { Workplace } from '../worktrees/worktrees.js';
import type { AttemptFolder, Conclusion } from './attempt.folder.js';
import { attend, type AttemptContext } from './attend.js';
import { deliver } from './deliver.js';
import { HolderClient } from './holder.client.js';
import { Orders } from './orders.js';
import { prepare } from './prepare.js';
import { Reporter } from './reporter.js';
import { TranscriptUploader } from './transcript.uploader.js';
import { findWorkplace } from './workplace.js';

/** Whoever sees a job end should find its transcript whole, but the outcome matters more. */
const TRANSCRIPT_PATIENCE_MS = 3000;

const HOLDER_DIED = outcome(
  Result.FAILED,
  'The process that held this job died, perhaps with its machine; what it had done is kept, so run the card again.',
);

/** One attempt, from its assignment until nothing of it is left. Each step can be taken up again. */
export class Attempt {
  /** The dispatcher has not acknowledged the outcome. */
  held = true;
  private readonly orders = new Orders();
  private readonly context: AttemptContext;

  constructor(
    private readonly folder: AttemptFolder,
    private readonly machine: Machine,
    private readonly onRelease: () => void,
  ) {
    const { orders } = this;
    const reporter = new Reporter(folder, machine.gateway, orders);
    const transcript = new TranscriptUploader(folder, machine.gateway, orders.left);
    this.context = { folder, machine, orders, reporter, transcript };
    orders.take(folder.job);
  }

  instruct(instruction: Instruction): void {
    this.orders.take(instruction);
  }

  leave(): void {
    this.orders.leave();
  }

  /** If this fails, the lease runs out, and the next start of the runner takes the attempt up again. */
  async run(): Promise<void> {
    const { job, assignment } = this.folder;
    const attributes = {
      'yardmaster.service': 'runner',
      'yardmaster.card': job.card,
      'yardmaster.job': job.id,
    };
    await inSpan('runner.attempt', { parent: assignment.traceparent, attributes }, async () => {
      const { worktrees } = this.machine;
      const conclude = () => this.conclude();
      const conclusion = this.folder.conclusion.read() ?? (await worktrees.inTurn(job, conclude));
      const result = conclusion.outcome?.result;
      this.machine.logger.info({ card: job.card, job: job.id, result }, 'An attempt ended');
      await this.close(conclusion);
    }).catch((err: unknown) => {
      if (!this.orders.left.aborted)
        this.machine.logger.error({ err, card: job.card }, 'Lost an attempt');
    });
  }

  private async conclude(): Promise<Conclusion> {
    const { left, lost } = this.orders;
    let reached = await this.perform().catch(failure);
    left.throwIfAborted();
    if (lost.aborted) {
      reached = await this.abandon().catch(failure);
      left.throwIfAborted();
    }
    const untold = [Result.FAILED, Result.LIMITED].includes(reached.result);
    const conclusion = { progress: this.context.reporter.progress, outcome: reached };
    try {
      if (lost.aborted || untold) this.folder.notice(reached.summary);
      this.folder.conclusion.write(conclusion);
    } catch (err) {
      // On a full disk it is the dispatcher that has to remember.
      this.machine.logger.warn({ err, card: this.folder.job.card }, 'Could not note an outcome');
    }
    return conclusion;
  }

  private async perform(): Promise<Outcome> {
    const { folder, machine, orders, context } = this;
    let holder: HolderClient | undefined;
    let workplace: Workplace;
    try {
      if (!existsSync(folder.socket) && !folder.job.cleanup) {
        ({ holder, workplace } = await inSpan('runner.prepare', {}, () => this.start()));
      } else {
        workplace = await findWorkplace(folder, machine, orders.ended);
        if (folder.job.cleanup) return await this.cleanUp(workplace);
        holder = await HolderClient.dial(folder.socket);
        context.reporter.worktree = workplace.worktree;
      }
    } catch (error) {
      if (orders.ended.aborted) return STOPPED;
      throw error;
    }
    const step = folder.job.round ? 'runner.agent' : 'runner.command';
    if (holder) await inSpan(step, {}, () => attend(holder, workplace, context));
    orders.lost.throwIfAborted();
    const reached = folder.state.read()?.outcome ?? HOLDER_DIED;
    if (folder.job.check?.trial) return withFindings(reached, folder, workplace.checkout);
    return folder.job.demo ? uploadRecording(reached, context) : deliver(reached, context);
  }

  private async start() {
    const { workplace, plan } = await prepare(this.folder, this.machine, this.orders.ended);
    const holder = await this.machine.holders.take(this.folder, () => this.checkStillWanted());
    holder.send({ type: 'start', plan });
    this.context.reporter.worktree = workplace.worktree;
    return { holder, workplace };
  }

  /** The runner may have been frozen at any point, also while it was waiting for this very answer. */
  private async checkStillWanted(): Promise<void> {
    let askedAt = this.folder.assignment.time;
    while (Date.now() - askedAt > this.machine.leaseMs / 3) {
      askedAt = Date.now();
      await this.context.reporter.confirmLease();
    }
    this.orders.ended.throwIfAborted();
  }

  private async cleanUp({ checkout, worktree }: Workplace): Promise<Outcome> {
    const { ref: savedRef, unsaved } = await this.withRoom(async () => worktree?.remove() ?? {});
    if (unsaved) {
      const sentence = `${unsaved}, so look at ${checkout.path} there, and delete it when you are done.`;
      return { ...outcome(Result.FAILED, sentence), savedRef };
    }
    await dropHolding(this.machine.folder, this.folder.job);
    const saved = savedRef ? ` What had not been pushed is in ${savedRef}.` : '';
    return { ...outcome(Result.SUCCEEDED, `The worktree is gone.${saved}`), savedRef };
  }

  /** The job is another attempt's now. */
  private async abandon(): Promise<Outcome> {
    const { worktree } = this.context.reporter;
    const { ref, unsaved } = await this.withRoom(async () => {
      worktree?.disown();
      return worktree?.remove() ?? {};
    });
    const saved = ref ? ` What it had not pushed is in ${ref}.` : '';
    const stays = unsaved ? ` ${unsaved}, so its worktree stays on the runner.` : '';
    return outcome(Result.STOPPED, `This attempt has lost its job.${saved}${stays}`);
  }

  /** Saving work takes room, and nothing else would come back for this worktree. */
  private withRoom(step: () => Promise<Saved>): Promise<Saved> {
    return throughFullDisk(this.machine.folder, this.orders.left, step);
  }

  private async close(conclusion: Conclusion): Promise<void> {
    const { folder, machine, orders, context } = this;
    const uploaded = throughOutages(orders.left, () => context.transcript.catchUp()).catch(
      (err: unknown) => {
        if (!orders.left.aborted) machine.logger.warn({ err }, 'A transcript was refused');
      },
    );
    await Promise.race([uploaded, sleep(TRANSCRIPT_PATIENCE_MS, undefined, { ref: false })]);
    await context.reporter.conclude(conclusion).catch((error: unknown) => {
      if (!orders.lost.aborted) throw error;
    });
    this.held = false;
    this.onRelease();
    machine.holders.warm();
    await uploaded;
    orders.left.throwIfAborted();
    await folder.remove();
  }
}
