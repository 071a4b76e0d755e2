import type { BaseCheckStore } from '../base-checks/base-check-store.service.js';
import { BaseChecks } from '../base-checks/base-checks.js';
import type { CheckSettingsEntity } from '../checks/check.entity.js';
import { reconcileChecks } from '../checks/command-checks.js';
import { graceLeft, withForgeChecks } from '../checks/forge-checks.js';
import { asRemoteError, describeError, type RemoteError } from '../forges/forge-error.js';
import { deleteBranch } from '../git/push.js';
import type { MergeTrain } from '../merge-train/merge-train.service.js';
import type { CardWorkStore } from '../pull-requests/card-work-store.service.js';
import type { CardWork } from '../pull-requests/card-work.js';
import type { ChangeEntity } from '../pull-requests/change.entity.js';
import { countMerge } from '../pull-requests/pull-request-metrics.service.js';
import { CLOSED, isLive, type PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';
import { retarget, targets } from '../pull-requests/stack.js';
import { logMerge } from '../repositories/own-refs.js';
import { retryDelayOf } from '../repositories/timing.js';
import type { ComparisonThrottle } from './comparison-throttle.js';
import { landingIn, observe, withLanding } from './observation.js';
import { needsRebase, rebaseBranch } from './rebase.js';
import { recheck } from './recheck.js';

/** One run over a project: it reads and records each pull request, then moves the train. */
export class ReconcileRun {
  private readonly works: CardWork[] = [];
  /** These are compared with the moved base in a later run, or in this one if their turn comes. */
  private deferred = new Set<CardWork>();
  /** The tips as the last merge's push left them, whatever somebody has done to them since. */
  private asPushed?: Map<string, string>;
  private settings: CheckSettingsEntity | null = null;
  private baseChecks?: BaseChecks;
  private pauseMs: number;
  /** The branches' tips, if this run has read them. */
  tips?: Map<string, string> | RemoteError;

  constructor(
    private readonly context: ReconcileContext,
    private readonly store: CardWorkStore,
    private readonly bases: BaseCheckStore,
    private readonly train: MergeTrain,
    private readonly throttle: ComparisonThrottle,
  ) {
    this.pauseMs = context.timing.pollMs;
  }

  async run(): Promise<number | undefined> {
    const pauseMs = await this.reconcileAll();
    const wanted = this.works.flatMap(({ pull }) => pull.baseCheck?.check?.id ?? []);
    await this.bases.withdrawAllBut(this.context.repository.project, wanted);
    return pauseMs;
  }

  private async reconcileAll(): Promise<number | undefined> {
    const { works, context } = this;
    const { cards, settings } = await this.store.load(context.repository);
    this.settings = settings;
    if (settings?.command) this.baseChecks = new BaseChecks(context, this.bases, settings);
    for (const { change, work } of cards) {
      const live = await this.liveWork(change, work);
      if (live) works.push(live);
    }
    const unclosed = await context.hosted?.closeReplaced().catch(asRemoteError);
    if (works.length === 0) return unclosed && retryDelayOf(unclosed, context.timing);

    const tips = (this.tips = await this.readTips().catch(asRemoteError));
    // The sort puts a stacked card after the card below it.
    for (const work of works.sort((one, other) => one.pull.number - other.pull.number)) {
      await this.reconcilePull(work, tips);
    }
    const catchUp = async (work: CardWork) => {
      if (this.deferred.delete(work)) await this.reconcilePull(work, tips);
    };
    this.requeueAfter(await this.train.advance(works, context, catchUp));
    return tips instanceof Map ? this.pauseMs : retryDelayOf(tips, context.timing);
  }

  /** Closes and opens pull requests as a change asks, and returns the one that is then live. */
  private async liveWork(change: ChangeEntity, latest?: CardWork): Promise<CardWork | undefined> {
    const { branch, commit } = change;
    if (latest && isLive(latest.pull)) {
      if (latest.pull.branch === branch) return latest;
      Object.assign(latest.pull, CLOSED);
      await this.reconcileChecks(latest);
      await this.store.save(latest, { settle: false });
    }
    if (!commit || change.archived) {
      await this.store.settle(change);
      return undefined;
    }
    if (latest?.pull.state === 'closed' && latest.pull.branch === branch) {
      latest.pull.state = 'draft';
      return latest;
    }
    // A round may push again after a person has merged its draft, and that is new work.
    const merged = latest?.pull.state === 'merged' && latest.pull.branch === branch;
    if (!merged || ![latest.pull.seenCommit, latest.pull.head].includes(commit)) {
      return this.store.open(change, commit, this.context.repository);
    }
    latest.pull.seenCommit = commit;
    await this.store.save(latest);
    return undefined;
  }

  /** The forge is asked last, so that it knows of every merge that the branches show. */
  private async readTips(): Promise<Map<string, string>> {
    const { repository, mirror, hosted, signal } = this.context;
    const branches = this.works.flatMap(({ pull, below, trunk }) => [
      trunk,
      pull.branch,
      pull.baseBranch,
      below?.branch ?? pull.baseBranch,
    ]);
    if (!hosted && this.works.some(({ pull }) => pull.askedTime)) {
      this.asPushed = await mirror.tips().catch(() => undefined);
    }
    const refresh = () => mirror.refresh([repository.baseBranch, ...branches], signal);
    const tips = await refresh().catch(asRemoteError);
    // If both fail, the forge's error wins, because it explains more than git's does.
    const anyMerged = await hosted?.refresh(this.works);
    if (!(tips instanceof Map)) throw tips;
    const latest = anyMerged ? await refresh() : tips;
    const { deferred, requeueMs } = await this.throttle.choose(this.works, latest, this.context);
    this.deferred = deferred;
    this.requeueAfter(requeueMs);
    return latest;
  }

  private async reconcilePull(work: CardWork, tips: Map<string, string> | RemoteError) {
    const { repository, mirror, timing, signal } = this.context;
    const { change, pull, below } = work;
    const stackBase = below && targets(pull, below.branch) ? below : undefined;
    const storedHead = pull.head;
    const error = tips instanceof Map ? await this.update(work, tips).catch(asRemoteError) : tips;
    signal.throwIfAborted();
    // A webhook finds its card by the stored head, so one for a new head may just have been missed.
    if (pull.head !== storedHead && pull.readTime) {
      pull.readTime = null;
      this.requeueAfter(0);
    }
    if (error) {
      pull.blockingProblem = describeError(repository.url, error);
      this.requeueAfter(retryDelayOf(error, timing));
    }
    // This comes after the update, since the card may have merged just as it was archived.
    if (change.archived && isLive(pull) && !(error && pull.askedTime)) {
      Object.assign(pull, CLOSED, { archived: true });
      this.requeueAfter(0);
    }
    if (pull.seenRechecks !== change.rechecks && isLive(pull)) await this.recheck(work);
    await this.reconcileChecks(work);
    if (stackBase?.state === 'merged') await this.removeBranch(stackBase);
    if (pull.state !== 'merged') return this.store.save(work);

    pull.isBackport = !pull.isRevert && pull.baseBranch !== repository.baseBranch;
    await this.removeBranch(pull);
    const pushedSince = pull.seenCommit !== (change.commit ?? '');
    await this.store.save(work, { settle: !pushedSince });
    countMerge(pull);
    // The merge counts even if the repository refuses the log. Only a restore needs the entry.
    if (!pull.isRevert)
      await logMerge(mirror, change, pull.mergedCommit, signal).catch(asRemoteError);
    if (pushedSince || this.isTarget(pull.branch)) this.requeueAfter(0);
  }

  private async update(work: CardWork, tips: Map<string, string>): Promise<undefined> {
    const { mirror, hosted } = this.context;
    // A forge closes pull requests whose base is deleted, which must not count as a person's act.
    const wasBlocked = work.pull.blockingProblem !== null && tips.has(work.pull.baseBranch);
    retarget(work);
    const seen = this.deferred.has(work) ? work.pull : await this.observe(work, tips);
    const remote = hosted?.forgePullOf(work);
    const tip = tips.get(seen.branch);
    Object.assign(work.pull, await withLanding(mirror.git, work, { seen, remote, tip }));
    if (work.change.archived) return;
    if (needsRebase(work.pull) && !work.pull.blockingProblem) await this.rebase(work, tips);
    if (!hosted) Object.assign(work.pull, { forgePull: null, forgeChecks: [], archived: false });
    else if (isLive(work.pull)) await hosted.sync(work, { wasBlocked });
  }

  /** A card that was removed from the base right after it merged must not merge again. */
  private async observe(work: CardWork, tips: Map<string, string>): Promise<PullRequestEntity> {
    const { git } = this.context.mirror;
    const { askedTime, baseBranch, baseCommit } = work.pull;
    const pushed = askedTime && this.asPushed?.get(baseBranch);
    const isUndone = pushed && pushed !== baseCommit && pushed !== tips.get(baseBranch);
    const landing = isUndone && (await landingIn(git, work, pushed));
    return landing ? { ...work.pull, ...landing } : observe(git, work, tips);
  }

  /** The new head goes into `tips`, so that a card stacked on it is rebased in this run too. */
  private async rebase(work: CardWork, tips: Map<string, string>): Promise<void> {
    const moved = await rebaseBranch(work, this.context);
    if (!('commit' in moved)) return void Object.assign(work.pull, moved);
    const remadeFrom = work.pull.remadeFrom ?? work.pull.judgedCommit;
    tips.set(work.pull.branch, moved.commit);
    Object.assign(work.pull, await this.observe(work, tips), { remadeFrom });
  }

  private async recheck(work: CardWork): Promise<void> {
    await recheck(work, this.context.hosted);
    if (!work.change.recheckBase) return;
    await this.baseChecks?.forget(work);
    // Cards that came earlier in this run may wait for the same base.
    this.requeueAfter(0);
  }

  private async reconcileChecks(work: CardWork): Promise<void> {
    this.requeueAfter(reconcileChecks(work, this.settings, this.context.timing.retryMs));
    if (this.context.hosted) {
      work.pull.checksState = withForgeChecks(work.pull);
      this.requeueAfter(graceLeft(work.pull, this.context.timing));
    }
    // The checks ran on commits that must not merge, so their result does not count.
    if (needsRebase(work.pull)) work.pull.checksState = 'pending';
    if (this.baseChecks) this.requeueAfter(await this.baseChecks.reconcile(work));
    else work.pull.baseCheck = null;
  }

  /** A forge closes pull requests that target a deleted branch, so this waits until none does. */
  private async removeBranch({ branch, head }: PullRequestEntity): Promise<void> {
    const { mirror, repository } = this.context;
    const bases = [repository.baseBranch, ...this.works.map(({ trunk }) => trunk)];
    if (this.isTarget(branch) || bases.includes(branch)) return;
    await mirror.forget(branch).catch(asRemoteError);
    // A branch that has moved on, is checked out or is protected stays, and does no harm.
    await deleteBranch(mirror, branch, head).catch(asRemoteError);
  }

  private isTarget(branch: string): boolean {
    return this.works.some(({ pull }) => targets(pull, branch));
  }

  private requeueAfter(pauseMs = Infinity): void {
    this.pauseMs = Math.min(this.pauseMs, pauseMs);
  }
}
