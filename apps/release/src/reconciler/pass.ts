import { GitError } from '#git';
import type { CheckSettingsRow } from '../checks/check-settings.entity.js';
import { planChecks } from '../checks/check.rules.js';
import { graceLeft, withForgeChecks } from '../checks/forge-check.rules.js';
import type { Forge } from '../forges/forge.js';
import { deleteBranch } from '../git-forge/branch.pusher.js';
import { unreachable } from '../git-forge/git.failures.js';
import { logMerge } from '../git-forge/merge-log.js';
import type { Mirror } from '../git-forge/mirror.js';
import { landingIn, observe } from '../git-forge/pull-request.observer.js';
import type { MergeTrain } from '../merge-train/merge-train.js';
import type { ChangeRow } from '../pull-requests/change.entity.js';
import type { HostedPulls } from '../pull-requests/hosted-pulls.js';
import { withLanding } from '../pull-requests/landing.js';
import { CLOSED, isLive, type PullRequestRow } from '../pull-requests/pull-request.entity.js';
import { countMerge } from '../pull-requests/pull-request.metrics.js';
import { retarget, targets } from '../pull-requests/stack.js';
import { needsTransplant, transplantBranch } from '../pull-requests/transplanter.js';
import type { Work } from '../pull-requests/work.js';
import type { WorkStore } from '../pull-requests/work.store.js';
import type { RepositoryRow } from '../repositories/repository.entity.js';
import { type Fault, keepFault, pauseAfter } from './fault.js';
import type { Postponer } from './postponer.js';
import type { Timing } from './timing.js';

/** What one pass over a project works with. */
export interface Site {
  repository: RepositoryRow;
  mirror: Mirror;
  /** Throws a ForgeError if the credential cannot be read. */
  forge: () => Forge;
  /** Unset for plain git. */
  hosted?: HostedPulls;
  timing: Timing;
  signal: AbortSignal;
}

/** Reads what has happened to each pull request, records it, and then moves the train. */
export class Pass {
  private readonly works: Work[] = [];
  /** They are compared with the moved base later, or in this pass if their turn comes. */
  private putOff = new Set<Work>();
  /** The branches as the last merge's push left them, whatever somebody has done to them since. */
  private asPushed?: Map<string, string>;
  private settings: CheckSettingsRow | null = null;
  private pauseMs: number;

  constructor(
    private readonly site: Site,
    private readonly store: WorkStore,
    private readonly train: MergeTrain,
    private readonly postponer: Postponer,
  ) {
    this.pauseMs = site.timing.pollMs;
  }

  async run(): Promise<number | undefined> {
    const { works, site } = this;
    const { cards, settings } = await this.store.load(site.repository);
    this.settings = settings;
    for (const { change, work } of cards) {
      const live = await this.liveWork(change, work);
      if (live) works.push(live);
    }
    const unclosed = await site.hosted?.closeReplaced().catch(keepFault);
    if (works.length === 0) return unclosed && pauseAfter(unclosed, site.timing);

    const tips = await this.look().catch(keepFault);
    // A card is followed after the one that it is stacked on.
    for (const work of works.sort((one, other) => one.pull.number - other.pull.number)) {
      await this.follow(work, tips);
    }
    const catchUp = async (work: Work) => {
      if (this.putOff.delete(work)) await this.follow(work, tips);
    };
    this.againIn(await this.train.advance(works, site, catchUp));
    return tips instanceof Map ? this.pauseMs : pauseAfter(tips, site.timing);
  }

  /** Closes and opens pull requests as a change asks, and returns the one that is then live. */
  private async liveWork(change: ChangeRow, latest?: Work): Promise<Work | undefined> {
    const { branch, commit } = change;
    if (latest && isLive(latest.pull)) {
      if (latest.pull.branch === branch) return latest;
      Object.assign(latest.pull, CLOSED);
      this.planChecks(latest);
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
      return this.store.open(change, commit, this.site.repository);
    }
    latest.pull.seenCommit = commit;
    await this.store.save(latest);
    return undefined;
  }

  /** The forge is asked last, so that it knows of every merge that the branches show. */
  private async look(): Promise<Map<string, string>> {
    const { repository, mirror, hosted, signal } = this.site;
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
    const tips = await refresh().catch(keepFault);
    // Where both fail, the forge says better than git does what is wrong.
    const anyMerged = await hosted?.look(this.works);
    if (!(tips instanceof Map)) throw tips;
    const latest = anyMerged ? await refresh() : tips;
    const { putOff, againMs } = await this.postponer.choose(this.works, latest, this.site);
    this.putOff = putOff;
    this.againIn(againMs);
    return latest;
  }

  private async follow(work: Work, tips: Map<string, string> | Fault): Promise<void> {
    const { change, pull, below } = work;
    const leanedOn = below && targets(pull, below.branch) ? below : undefined;
    const storedHead = pull.head;
    const fault = tips instanceof Map ? await this.update(work, tips).catch(keepFault) : tips;
    this.site.signal.throwIfAborted();
    // A webhook finds its card by the stored head, so one for a new head may just have been missed.
    if (pull.head !== storedHead && pull.readTime) {
      pull.readTime = null;
      this.againIn(0);
    }
    if (fault) {
      const { url } = this.site.repository;
      pull.obstacle = fault instanceof GitError ? unreachable(url, fault) : fault.message;
      this.againIn(pauseAfter(fault, this.site.timing));
    }
    // Only now, since it may have merged just as its card was archived.
    if (change.archived && isLive(pull) && !(fault && pull.askedTime)) {
      Object.assign(pull, CLOSED, { archived: true });
      this.againIn(0);
    }
    this.planChecks(work);
    if (leanedOn?.state === 'merged') await this.removeBranch(leanedOn);
    if (pull.state !== 'merged') return this.store.save(work);

    pull.isBackport = !pull.isRevert && pull.baseBranch !== this.site.repository.baseBranch;
    await this.removeBranch(pull);
    const pushedSince = pull.seenCommit !== (change.commit ?? '');
    await this.store.save(work, { settle: !pushedSince });
    countMerge(pull);
    // A repository that refuses this still merges; only a restored board would miss the entry.
    if (!pull.isRevert)
      await logMerge(this.site.mirror, change, pull.mergedCommit, this.site.signal).catch(
        keepFault,
      );
    if (pushedSince || this.isTarget(pull.branch)) this.againIn(0);
  }

  private async update(work: Work, tips: Map<string, string>): Promise<undefined> {
    const { mirror, hosted } = this.site;
    // A forge closes the pull requests of a base that is deleted, which is no person's decision.
    const hadObstacle = work.pull.obstacle !== null && tips.has(work.pull.baseBranch);
    retarget(work);
    const seen = this.putOff.has(work) ? work.pull : await this.observe(work, tips);
    const remote = hosted?.counterpartOf(work);
    const tip = tips.get(seen.branch);
    Object.assign(work.pull, await withLanding(mirror.git, work, { seen, remote, tip }));
    if (work.change.archived) return;
    if (needsTransplant(work.pull) && !work.pull.obstacle) await this.transplant(work, tips);
    if (!hosted) Object.assign(work.pull, { forgePull: null, forgeChecks: [], archived: false });
    else if (isLive(work.pull)) await hosted.sync(work, { hadObstacle });
  }

  /** A card that was taken off the base right after it merged has merged, and must not do so again. */
  private async observe(work: Work, tips: Map<string, string>): Promise<PullRequestRow> {
    const { git } = this.site.mirror;
    const { askedTime, baseBranch, baseCommit } = work.pull;
    const pushed = askedTime && this.asPushed?.get(baseBranch);
    const isUndone = pushed && pushed !== baseCommit && pushed !== tips.get(baseBranch);
    const landing = isUndone && (await landingIn(git, work, pushed));
    return landing ? { ...work.pull, ...landing } : observe(git, work, tips);
  }

  /** The new head goes into `tips`, so that a card which is stacked on it follows in this pass. */
  private async transplant(work: Work, tips: Map<string, string>): Promise<void> {
    const moved = await transplantBranch(work, this.site);
    if (!('commit' in moved)) return void Object.assign(work.pull, moved);
    const remadeFrom = work.pull.remadeFrom ?? work.pull.judgedCommit;
    tips.set(work.pull.branch, moved.commit);
    Object.assign(work.pull, await this.observe(work, tips), { remadeFrom });
  }

  private planChecks(work: Work): void {
    this.againIn(planChecks(work, this.settings, this.site.timing.retryMs));
    if (this.site.hosted) {
      work.pull.checksState = withForgeChecks(work.pull);
      this.againIn(graceLeft(work.pull, this.site.timing));
    }
    // Its checks ran on commits that must not merge, so they make it neither green nor red.
    if (needsTransplant(work.pull)) work.pull.checksState = 'pending';
  }

  /** A forge closes the pull requests that target a deleted branch, so the last to leave does it. */
  private async removeBranch({ branch, head }: PullRequestRow): Promise<void> {
    const { mirror, repository } = this.site;
    const bases = [repository.baseBranch, ...this.works.map(({ trunk }) => trunk)];
    if (this.isTarget(branch) || bases.includes(branch)) return;
    await mirror.forget(branch).catch(keepFault);
    // One that has moved on, is checked out or is protected stays, and does no harm.
    await deleteBranch(mirror, branch, head).catch(keepFault);
  }

  private isTarget(branch: string): boolean {
    return this.works.some(({ pull }) => targets(pull, branch));
  }

  private againIn(pauseMs = Infinity): void {
    this.pauseMs = Math.min(this.pauseMs, pauseMs);
  }
}
