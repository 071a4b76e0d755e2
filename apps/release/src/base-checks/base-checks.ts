import { BaseCheck } from '#contracts/release/v1/pull_request';
import { checkJob } from '../checks/check-jobs.js';
import { checkMessage, isCurrent, newRun, pauseLeft, stands } from '../checks/check-runs.js';
import { type CheckSettingsEntity, isUnderWay } from '../checks/check.entity.js';
import { currentCheck, voidChecks } from '../checks/command-checks.js';
import type { CardWork } from '../pull-requests/card-work.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';
import type { BaseCheckStore } from './base-check-store.service.js';
import { type BaseCheckEntity, baseKeyOf } from './base-check.entity.js';

/** What is known of one base commit. */
interface Finding {
  state: 'pending' | 'passed' | 'failed';
  check?: BaseCheckEntity;
  /** When to reconcile again. If unset, the next event or poll does it. */
  requeueMs?: number;
}

const tagsOf = ({ tags }: { tags: { name: string }[] }) =>
  JSON.stringify([...new Set(tags.map(({ name }) => name))].sort());

/** Checks the bases of the cards whose check has failed, for one reconcile run. */
export class BaseChecks {
  /** By commit. Each is read once, so that all cards of a run see the same. */
  private readonly known = new Map<string, BaseCheckEntity[]>();

  constructor(
    private readonly context: ReconcileContext,
    private readonly store: BaseCheckStore,
    private readonly settings: CheckSettingsEntity,
  ) {}

  /** Sets the pull request's `baseCheck`. Returns the delay until the next run, if one is needed. */
  async reconcile(work: CardWork): Promise<number | undefined> {
    const { change, pull } = work;
    const failed = currentCheck(work, this.settings);
    const isExempt = change.isRevert || failed?.skipsBase;
    if (failed?.state !== 'failed' || pull.checksState !== 'failed' || isExempt) {
      pull.baseCheck = null;
      return undefined;
    }
    const before = pull.baseCheck?.failedCheck === failed.id ? pull.baseCheck : null;
    // Once the failure is known to be the card's own, no later state of the base changes that.
    if (before?.state === 'passed') return undefined;
    if (pull.state !== 'open' || pull.conflicts.length > 0) {
      pull.baseCheck = before?.state === 'failed' ? before : null;
      return undefined;
    }
    const own = { failedCheck: failed.id, card: baseKeyOf(pull.project) };
    if (pull.blockingProblem || !pull.baseCommit) {
      pull.baseCheck = before ?? BaseCheck.create({ ...own, state: 'pending' });
      return undefined;
    }

    const found = (await this.follow(work, before)) ?? (await this.find(work, pull.baseCommit));
    const failedBefore = found.state === 'failed' || !!before?.failedBefore;
    const isBehind = pull.mergeBase !== pull.baseCommit;
    const mended =
      found.state === 'passed' && (failedBefore || (isBehind && (await this.forkFailed(work))));
    if (mended && !isBehind) {
      // The same commit passes now, so the cause lay outside the repository.
      voidChecks(work);
      Object.assign(pull, { baseCheck: null, checksState: 'pending' });
      return 0;
    }
    pull.baseCheck = BaseCheck.create({
      ...own,
      state: mended ? 'mended' : found.state,
      check: found.check && checkMessage(found.check),
      problem: found.check?.problem ?? undefined,
      failedBefore,
    });
    return found.requeueMs;
  }

  /** Voids what is known of the card's base commit. The next card that asks has it checked. */
  async forget(work: CardWork): Promise<void> {
    const commit = work.pull.baseCommit;
    if (!commit) return;
    const [latest] = await this.triesOf(work, commit);
    if (latest && isUnderWay(latest)) return;
    await this.add(work, commit, { state: 'cancelled', endTime: new Date() });
  }

  /** A check runs to its end though the base moves on. Otherwise a busy base would get no result. */
  private async follow(work: CardWork, before: BaseCheck | null): Promise<Finding | undefined> {
    const { id, commit = '' } = before?.check ?? {};
    if (before?.state !== 'pending' || !id) return undefined;
    const check = (await this.triesOf(work, commit)).find((each) => each.id === id);
    const counts = check && (isUnderWay(check) || check.state === 'passed');
    return counts ? findingOf(check) : undefined;
  }

  private async find(work: CardWork, commit: string): Promise<Finding> {
    const tries = await this.triesOf(work, commit);
    const [latest] = tries;
    if (latest && stands(latest)) return findingOf(latest);
    if (!latest && (await this.passedAsHead(commit))) return { state: 'passed' };
    const requeueMs = latest?.problem ? pauseLeft(tries, this.context.timing.retryMs) : 0;
    if (latest && requeueMs > 0) return { ...findingOf(latest), requeueMs };
    return findingOf(await this.add(work, commit));
  }

  /** Whether the card's work starts from a commit that fails the check. */
  private async forkFailed(work: CardWork): Promise<boolean> {
    const tries = work.pull.mergeBase ? await this.triesOf(work, work.pull.mergeBase) : [];
    return tries.find(stands)?.state === 'failed';
  }

  /** Whether this very tree passed as a card's head, as it does before each merge by the train. */
  private async passedAsHead(commit: string): Promise<boolean> {
    const { repository, mirror } = this.context;
    const checks = await this.store.ofCardsAt(repository.project, commit);
    const check = checks.find((each) => isCurrent(each, this.settings));
    if (check?.state !== 'passed') return false;
    if (check.commit === commit) return true;
    const trees = [check.commit, commit].map((each) => `${each}^{tree}`);
    // A new mirror may lack the head, and then the base is simply checked.
    const listed = await mirror.git.run(['rev-parse', ...trees]).catch(() => '');
    const [one, other] = listed.split('\n');
    return !!one && one === other;
  }

  /** A check needs the card's own tags, or the base might fail only for lack of a tool. */
  private async triesOf({ change }: CardWork, commit: string): Promise<BaseCheckEntity[]> {
    const checks = this.known.get(commit) ?? (await this.store.of(change.project, commit));
    this.known.set(commit, checks);
    return checks.filter(
      (check) => isCurrent(check, this.settings) && tagsOf(check.job) === tagsOf(change),
    );
  }

  private async add(work: CardWork, commit: string, fields: Partial<BaseCheckEntity> = {}) {
    const { change, pull } = work;
    const run = newRun(this.settings, commit);
    const job = checkJob(run, pull.baseBranch, { ...change, card: baseKeyOf(change.project) });
    const check = { ...run, job, ...fields };
    await this.store.add(check);
    this.known.get(commit)?.unshift(check);
    return check;
  }
}

function findingOf(check: BaseCheckEntity): Finding {
  const state = check.state === 'passed' || check.state === 'failed' ? check.state : 'pending';
  return { state, check };
}
