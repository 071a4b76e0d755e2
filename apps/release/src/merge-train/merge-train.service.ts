import { Injectable } from '@nestjs/common';
import { ChangeServiceDefinition } from '#contracts/board/v1/change';
import { creditsOf, GitError, presentCommits, readCommits, withTrailers } from '#git';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { inSpan } from '#telemetry';
import { waitsOfJob } from '../checks/check-jobs.js';
import { withForgeChecks } from '../checks/forge-checks.js';
import { asRemoteError, describeError, ForgeError } from '../forges/forge-error.js';
import type { Forge } from '../forges/forge.js';
import { cleanUpdate } from '../git/history.js';
import { fastForward } from '../git/push.js';
import { CardWorkStore } from '../pull-requests/card-work-store.service.js';
import type { CardWork } from '../pull-requests/card-work.js';
import { spanOf } from '../pull-requests/change.entity.js';
import { titleOf, trailersOf } from '../pull-requests/description.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';
import { msSince, retryDelayOf } from '../repositories/timing.js';
import { blocksTrain, queuesOf, whyNotReady } from './train-order.js';

/** The dispatcher's wait reasons that will not clear when another job ends. */
const CANNOT_START = ['tag', 'no_runner'];

/** The wait reasons for which the board stops asking for the merge. */
const NEEDS_REWORK = ['failed', 'conflict', 'judgement'];

/** The result of one card's turn at the head of the train. */
interface Turn {
  /** The card stays at the head of the train, and the cards behind it wait. */
  leads: boolean;
  problem?: string;
  /** When to reconcile again. If unset, the next event or poll does it. */
  requeueMs?: number;
}

/**
 * Merges one card at a time into each base branch. It does not record its pushes and merges: the
 * next run finds them in the repository or on the forge, just as it would after a crash.
 */
@Injectable()
export class MergeTrain {
  constructor(
    private readonly store: CardWorkStore,
    private readonly peers: Peers,
  ) {}

  /** Returns the delay until the next run. `catchUp` makes a card's deferred comparison. */
  async advance(
    works: CardWork[],
    context: ReconcileContext,
    catchUp: (work: CardWork) => Promise<void>,
  ) {
    const queues = queuesOf(works);
    const isReady = (work: CardWork) => work.pull.state === 'open' && !whyNotReady(work);
    const ready = new Set(queues.flat());
    const pauses = [Infinity];
    const onError = (error: unknown) => turnAfterError(error, context);
    for (const queue of queues) {
      let blocked = false;
      for (const work of queue) {
        if (!blocked && isReady(work)) await catchUp(work);
        work.pull.steppedOut = NEEDS_REWORK.includes(whyNotReady(work)?.reason ?? '');
        if (!isReady(work)) ready.delete(work);
        else if (!blocked) {
          const turn = await this.takeTurn(work, context).catch(onError);
          await this.record(work, turn);
          pauses.push(turn.requeueMs ?? Infinity);
          blocked = turn.leads;
        } else await this.store.save(work);
        blocked ||= blocksTrain(work);
      }
    }
    for (const work of works.filter((each) => !ready.has(each))) {
      const mended = needsMendedBase(work);
      const isDue = mended || needsRestacking(work);
      const turn = isDue ? await update(work, context).catch(onError) : undefined;
      await this.record(work, { leads: false, problem: mended ? turn?.problem : undefined });
      pauses.push(turn?.requeueMs ?? Infinity);
    }
    return Math.min(...pauses);
  }

  private async takeTurn(work: CardWork, context: ReconcileContext): Promise<Turn> {
    const { change, pull } = work;
    if (pull.mergeBase !== pull.baseCommit) {
      return (await isQueued(work, context)) ? awaitForge(work, context) : update(work, context);
    }
    if (pull.checksState === 'pending') {
      const problem = overdueChecks(work, context) ?? (await this.whyCheckCannotStart(work));
      return { leads: !problem, problem };
    }
    const notReady = await recheckForge(work, context);
    if (notReady) return notReady;
    const unconfirmed = change.isRevert ? undefined : await this.confirm(work, context);
    return unconfirmed ?? inSpan('merge', spanOf(change), () => this.merge(work, context));
  }

  private async merge(work: CardWork, context: ReconcileContext): Promise<Turn> {
    const { change, pull } = work;
    const { mirror, hosted, signal } = context;
    // This tells the next run to look for a squash or rebase, which ancestry does not show.
    pull.askedTime ??= new Date();
    await this.store.save(work);

    const trailers = trailersOf(change, await squashCredits(work, context));
    const base = { branch: pull.baseBranch, commit: pull.baseCommit ?? '' };
    // A forge merges into whatever the base has become, so check that it has not moved.
    const tips = hosted && (await mirror.refresh([base.branch], signal));
    if (tips && tips.get(base.branch) !== base.commit) return { leads: true, requeueMs: 0 };

    const number = pull.forgePull?.number ?? pull.number;
    const request = { number, head: pull.head, base, title: titleOf(change), trailers };
    const merge = (forge: Forge) => forge.merge(request, mirror);
    signal.throwIfAborted();
    try {
      const answer = await (hosted ? hosted.ask(merge) : merge(context.forge()));
      return answer === 'merged' ? { leads: true, requeueMs: 0 } : awaitForge(work, context);
    } catch (error) {
      // Reset the deadline when the forge refuses. Otherwise the retry starts out overdue, and the
      // next card merges alongside it.
      if (hosted && error instanceof ForgeError && !error.isTransient) pull.askedTime = null;
      throw error;
    }
  }

  private async whyCheckCannotStart({ pull, checks: [check] }: CardWork) {
    if (check?.state !== 'queued') return undefined;
    // While the dispatcher is down, no other card's check would start either.
    const waits = await waitsOfJob(this.peers, pull.project, check.id).catch(() => []);
    return waits.find(({ reason }) => CANNOT_START.includes(reason))?.message;
  }

  /** Returns nothing if the board still wants the merge. */
  private async confirm({ change, pull }: CardWork, { timing }: ReconcileContext) {
    const board = this.peers.client(ChangeServiceDefinition);
    const retry: Turn = { leads: false, requeueMs: timing.retryMs };
    try {
      const request = { card: pull.card, commit: pull.judgedCommit };
      const { baseBranch = null, rechecks } = await board.confirmMerge(request, {
        deadlineMs: 5000,
      });
      // The event that gives the card another base, or asks for a recheck, may still be on its way.
      return baseBranch === change.baseBranch && rechecks === pull.seenRechecks ? undefined : retry;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The board shows its own reason for refusing.
      if (error.code === 'FAILED_PRECONDITION') return retry;
      return { ...retry, leads: error.retryable, problem: error.message };
    }
  }

  private async record(work: CardWork, { leads, problem }: Turn): Promise<void> {
    if (work.pull.state === 'merged') return;
    work.pull.leadsTrain = leads;
    work.pull.mergeProblem = problem ?? null;
    await this.store.save(work);
  }
}

/** Pushes a clean update to the card's branch. */
async function update({ change, pull }: CardWork, context: ReconcileContext): Promise<Turn> {
  const { mirror, signal, timing } = context;
  const { head, branch, fork } = pull;
  const subject = change.subject ? titleOf(change) : `Merge ${titleOf(change)}`;
  const message = withTrailers(subject, trailersOf(change));
  const to = await cleanUpdate(mirror, { base: pull.baseCommit ?? '', head, fork }, message);
  signal.throwIfAborted();
  const push = await fastForward(mirror, { branch, from: head, to });
  if (typeof push === 'object') return { leads: false, ...push, requeueMs: timing.retryMs };
  return { leads: true, requeueMs: push === 'pushed' ? 0 : timing.retryMs };
}

/** Leaves out the commits of a card below, whose authors that card's own squash credits. */
async function squashCredits({ pull, below }: CardWork, { repository, mirror }: ReconcileContext) {
  if (repository.mergeMethod !== 'squash') return [];
  const excluded = [pull.baseCommit ?? [], below?.head ?? []].flat();
  const landed = await presentCommits(mirror.git, excluded);
  const commits = await readCommits(mirror.git, [pull.head, ...landed.map((each) => `^${each}`)]);
  return creditsOf(commits, await mirror.committer());
}

/** A forge's merge queue checks the head against the new base, and a push would dequeue it. */
async function isQueued({ pull }: CardWork, { hosted }: ReconcileContext) {
  const { askedTime, forgePull } = pull;
  if (!hosted || !askedTime || !forgePull) return false;
  return hosted.ask(async (forge) => forge.isQueued?.(forgePull.number));
}

function awaitForge({ pull }: CardWork, { timing }: ReconcileContext): Turn {
  if (msSince(pull.askedTime) <= timing.deadlineMs)
    return { leads: true, requeueMs: timing.retryMs };
  const problem = `The forge has been asked to merge it, and still has not; see what holds it up there.`;
  return { leads: false, problem };
}

/** Until a head merges the squash of the card below, a forge shows both changes in its diff. */
const needsRestacking = ({ pull }: CardWork) =>
  pull.state === 'open' && !!pull.fork && !pull.blockingProblem && pull.conflicts.length === 0;

/** A head that has the base's old failure would go on failing, through no fault of the card's. */
const needsMendedBase = ({ pull }: CardWork) =>
  pull.baseCheck?.state === 'mended' && !pull.blockingProblem;

function overdueChecks({ pull }: CardWork, { timing }: ReconcileContext): string | undefined {
  const late = pull.forgeChecks.find(({ state, missing }) => state !== 'passed' && !missing);
  if (!late || msSince(pull.readyTime) < timing.deadlineMs) return undefined;
  return `The check ${late.name} has not ended in time; see to it on the forge, and the merge goes on when it passes.`;
}

/** Reads checks and reviews again, as they may be stale. Returns nothing if the merge may go on. */
async function recheckForge(work: CardWork, context: ReconcileContext): Promise<Turn | undefined> {
  const { hosted } = context;
  const { pull } = work;
  if (!hosted || !pull.forgePull) return undefined;
  if (pull.mergeProblem && !hosted.isDue(work)) return { leads: false, problem: pull.mergeProblem };
  await hosted.readChecks(work);
  pull.checksState = withForgeChecks(pull);
  if (pull.checksState === 'pending') return { leads: true };
  if (pull.checksState === 'failed') return { leads: false };
  await hosted.readReview(work, pull.forgePull.number);
  if (pull.changesRequested?.commit !== pull.judgedCommit) return undefined;
  const problem = `${pull.changesRequested.author} requested changes on the forge; push them, or have the review withdrawn.`;
  return { leads: false, problem };
}

function turnAfterError(error: unknown, { repository, hosted, timing }: ReconcileContext): Turn {
  const remoteError = asRemoteError(error);
  const requeueMs = hosted ? retryDelayOf(remoteError, timing) : timing.retryMs;
  // A merge whose answer was lost may have happened, so no other card may overtake this one.
  const leads = remoteError instanceof GitError || remoteError.isTransient;
  return { leads, problem: describeError(repository.url, remoteError), requeueMs };
}
