import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Brief } from '#contracts/board/v1/round';
import type { Job, RoundTask } from '#contracts/dispatcher/v1/job';
import { toLatin1 } from '../checkouts/change.js';
import type { Checkout } from '../checkouts/checkout.js';
import { writeExcludes, writeGitConfig } from '../checkouts/git-config.js';
import { discardTree } from '../disk/remove-tree.js';
import type { Advice, SetUpReport } from '../holder-protocol.js';
import { type Objection, objectionIn } from '../repositories/held-back.js';
import type { Heads } from '../repositories/origin.js';
import { adviceBeforeFinish } from './advice.js';
import type { WorktreeContext } from './context.js';
import { type ConfirmLease, pushFastForward, syncWorktree, type SyncResult } from './delivery.js';
import { WorktreeMetadata } from './metadata.js';
import { prepareWorktree, openWorktree, type Prepared, type WorktreePaths } from './preparation.js';
import { type Saved, saveNestedWork, saveWork } from './saved-work.js';
import { recordSetUp } from './set-up.js';
import { takeSnapshot } from './snapshot.js';
import { Staging } from './staging.js';

const BRANCH_HEAD = 'git rev-parse -q --verify "refs/heads/$branch^{commit}" || true';

/** A card's lasting checkout. It gets the agent's commits onto the card's branch. */
export class Worktree {
  private readonly metadata: WorktreeMetadata;
  private readonly staging: Staging;
  private readonly mutex = pLimit(1);
  private heads?: Heads;
  /** The agent's head at the last try to push, and any objection to it. */
  private seen?: { head: string; objection?: Objection };

  constructor(
    readonly checkout: Checkout,
    private readonly card: string,
    private readonly paths: WorktreePaths,
  ) {
    this.metadata = new WorktreeMetadata(checkout.path, paths.state);
    this.staging = new Staging(join(paths.state, 'staging.git'), checkout);
  }

  get progress() {
    const { pushed, forkPoints } = this.metadata.read();
    return { commit: pushed, forkPoint: forkPoints?.at(-1) };
  }

  get leftOut(): string[] {
    return this.metadata.leftOut;
  }

  /** Readies the worktree for a round. */
  async prepare(task: RoundTask, heads: Heads, job: Job, hasSetUp: boolean): Promise<Prepared> {
    const options = { cardUid: job.cardUid, baseBranch: job.baseBranch, hasSetUp, ...this.paths };
    return prepareWorktree(await this.context(heads), task, options);
  }

  /** Stores the subject and the trailers for the round's commits. */
  setCommitMessage({ commitSubject, commitTrailers }: Brief): void {
    this.metadata.update({ subject: commitSubject || undefined, trailers: commitTrailers });
  }

  recordSetUp(report: SetUpReport): Promise<string[]> {
    return this.mutex(async () => recordSetUp(await this.context(this.heads), report));
  }

  /** Pushes what the agent has committed so far. Returns an objection only if it is new. */
  pushCommits(lease: ConfirmLease): Promise<Objection | undefined> {
    return this.mutex(async () => {
      const { branch, settingUp, pushed, start } = this.metadata.read();
      if (!branch || settingUp) return undefined;
      // A round that the 0.1.0 runner started has no settings yet.
      if (!start) writeGitConfig(this.checkout);
      const head = await this.checkout.run(BRANCH_HEAD, { env: { branch } });
      const isBase = head === start && head === this.progress.forkPoint;
      if (!head || isBase || head === pushed || head === this.seen?.head) return undefined;
      const context = await this.context();
      this.staging.init();
      const before = this.seen?.objection;
      try {
        await pushFastForward(context, head, lease);
        this.seen = { head };
      } catch (error) {
        this.seen = { head, objection: objectionIn(error) };
      }
      return this.seen.objection?.problem === before?.problem ? undefined : this.seen.objection;
    });
  }

  /** `keep` names files that the agent wants in its commits although set-up has made them. */
  advise(keep: string[]): Promise<Advice[]> {
    return this.mutex(async () => {
      if (keep.length > 0) await this.keep(keep);
      this.staging.init();
      const context = await this.context(this.heads);
      return adviceBeforeFinish(context, this.seen?.objection);
    });
  }

  /** At the end of a round, gets its work onto the branch. */
  deliver(finished: boolean, lease: ConfirmLease): Promise<SyncResult> {
    return this.mutex(async () => {
      const context = await this.context();
      await openWorktree(context);
      const synced = await syncWorktree(context, { finished, lease });
      if (finished && !synced.objection) return synced;
      const { ref } = await saveNestedWork(context, synced.snapshot);
      return { ...synced, savedRef: synced.savedRef ?? ref };
    });
  }

  /** Saves what has not been pushed. Unless some of that cannot be saved, removes the worktree. */
  remove(): Promise<Saved> {
    return this.mutex(async () => {
      if (!this.metadata.exists) return {};
      const saved = existsSync(this.checkout.path) ? await this.save() : {};
      if (saved.unsaved) return saved;
      await discardTree(this.checkout.path);
      await discardTree(this.paths.state);
      await rm(this.metadata.path);
      return saved;
    });
  }

  /** Fencing: from now on the worktree's work can only be saved, and never reaches the branch. */
  fence(): void {
    if (this.metadata.exists) this.metadata.update({ branch: undefined });
  }

  private async keep(paths: string[]): Promise<void> {
    const { checkout, metadata } = this;
    metadata.baseline.keep(paths.map((path) => toLatin1(checkout.relative(path))));
    metadata.saveBaseline();
    await writeExcludes(checkout, metadata.baseline.stores);
  }

  private async save(): Promise<Saved> {
    const { origin } = this.checkout;
    // A card's own base branch may well be gone by the time of its clean-up.
    const context = await this.context().catch(async () => this.context(await origin.fetch()));
    await openWorktree(context);
    return saveWork(context, await takeSnapshot(context));
  }

  /** Without `heads`, this fetches the repository first. */
  private async context(heads?: Heads): Promise<WorktreeContext> {
    const { card, checkout, staging, metadata } = this;
    this.heads = heads ?? (await checkout.origin.fetch(metadata.read().baseBranch));
    return { card, checkout, staging, metadata, heads: this.heads };
  }
}
