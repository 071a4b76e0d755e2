import { Injectable } from '@nestjs/common';
import { ChangeServiceDefinition } from '#contracts/board/v1/change';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { creditsOf, GitError, presentCommits, readCommits, withTrailers } from '#git';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { inSpan } from '#telemetry';
import { withForgeChecks } from '../checks/forge-check.rules.js';
import { type Forge, ForgeError } from '../forges/forge.js';
import { fastForward } from '../git-forge/branch.pusher.js';
import { unreachable } from '../git-forge/git.failures.js';
import { cleanUpdate } from '../git-forge/history.js';
import { spanOf } from '../pull-requests/change.entity.js';
import { titleOf, trailersOf } from '../pull-requests/description.js';
import type { Work } from '../pull-requests/work.js';
import { WorkStore } from '../pull-requests/work.store.js';
import { keepFault, pauseAfter } from '../reconciler/fault.js';
import type { Site } from '../reconciler/pass.js';
import { msSince } from '../reconciler/timing.js';
import { hindrance, holdsTrain, linesOf } from './train.order.js';

const PEER_DEADLINE = { deadlineMs: 5000 };

/** The dispatcher's reasons that no other job's end will clear. */
const CANNOT_START = ['tag', 'no_runner'];

/** The hindrances for which the board stops asking for the merge. */
const NEEDS_REWORK = ['failed', 'conflict', 'judgement'];

/** What became of one card's turn. */
interface Turn {
  /** It stays at the head of the train, and those behind it wait. */
  leads: boolean;
  refusal?: string;
  /** When to look again. Unset, an event or the next poll will say. */
  againMs?: number;
}

/**
 * Merges one card at a time into each base branch. It records nothing of its pushes and merges: the next pass finds them
 * in the repository or on the forge, just as it would after a crash.
 */
@Injectable()
export class MergeTrain {
  constructor(
    private readonly store: WorkStore,
    private readonly peers: Peers,
  ) {}

  /** Returns the pause after which there is more to do. `catchUp` readies a card for its turn. */
  async advance(works: Work[], site: Site, catchUp: (work: Work) => Promise<void>) {
    const lines = linesOf(works);
    const isAboard = (work: Work) => work.pull.state === 'open' && !hindrance(work);
    const aboard = new Set(lines.flat());
    const pauses = [Infinity];
    for (const line of lines) {
      let held = false;
      for (const work of line) {
        if (!held && isAboard(work)) await catchUp(work);
        work.pull.steppedOut = NEEDS_REWORK.includes(hindrance(work)?.reason ?? '');
        if (!isAboard(work)) aboard.delete(work);
        else if (!held) {
          const turn = await this.takeTurn(work, site).catch((error: unknown) =>
            afterFault(error, site),
          );
          await this.record(work, turn);
          pauses.push(turn.againMs ?? Infinity);
          held = turn.leads;
        } else await this.store.save(work);
        held ||= holdsTrain(work);
      }
    }
    for (const work of works.filter((each) => !aboard.has(each))) {
      await this.record(work, { leads: false });
      if (!needsRestacking(work)) continue;
      const turn = await update(work, site).catch((error: unknown) => afterFault(error, site));
      pauses.push(turn.againMs ?? Infinity);
    }
    return Math.min(...pauses);
  }

  private async takeTurn(work: Work, site: Site): Promise<Turn> {
    const { change, pull } = work;
    if (pull.mergeBase !== pull.baseCommit) {
      return (await isQueued(work, site)) ? awaitForge(work, site) : update(work, site);
    }
    if (pull.checksState === 'pending') {
      const refusal = overdueChecks(work, site) ?? (await this.whyCheckCannotStart(work));
      return { leads: !refusal, refusal };
    }
    const unfit = await lastLook(work, site);
    if (unfit) return unfit;
    const unconfirmed = change.isRevert ? undefined : await this.confirm(work, site);
    return unconfirmed ?? inSpan('merge', spanOf(change), () => this.merge(work, site));
  }

  private async merge(work: Work, site: Site): Promise<Turn> {
    const { change, pull } = work;
    const { mirror, hosted, signal } = site;
    // This tells the next pass to look for a merge that left no trace in the base's ancestry.
    pull.askedTime ??= new Date();
    await this.store.save(work);

    const trailers = trailersOf(change, await squashCredits(work, site));
    const base = { branch: pull.baseBranch, commit: pull.baseCommit ?? '' };
    // A forge would merge into whatever the base has become.
    const tips = hosted && (await mirror.refresh([base.branch], signal));
    if (tips && tips.get(base.branch) !== base.commit) return { leads: true, againMs: 0 };

    const number = pull.forgePull?.number ?? pull.number;
    const request = { number, head: pull.head, base, title: titleOf(change), trailers };
    const merge = (forge: Forge) => forge.merge(request, mirror);
    signal.throwIfAborted();
    try {
      const answer = await (hosted ? hosted.ask(merge) : merge(site.forge()));
      return answer === 'merged' ? { leads: true, againMs: 0 } : awaitForge(work, site);
    } catch (error) {
      // A no ends this try. Were the next one overdue from its start, others would merge beside it.
      if (hosted && error instanceof ForgeError && !mayHaveActed(error)) pull.askedTime = null;
      throw error;
    }
  }

  private async whyCheckCannotStart({ pull, checks: [check] }: Work): Promise<string | undefined> {
    if (check?.state !== 'queued') return undefined;
    const { waits } = await this.peers
      .client(QueueServiceDefinition)
      .explainJobs({ project: pull.project, jobs: [check.id] }, PEER_DEADLINE)
      // While the dispatcher is away no other card's check would start either.
      .catch(() => ({ waits: [] }));
    return waits.find(({ reason }) => CANNOT_START.includes(reason))?.message;
  }

  /** Returns nothing if the board still wants the merge. */
  private async confirm({ change, pull }: Work, { timing }: Site): Promise<Turn | undefined> {
    const board = this.peers.client(ChangeServiceDefinition);
    try {
      const request = { card: pull.card, commit: pull.judgedCommit };
      const { baseBranch = null } = await board.confirmMerge(request, PEER_DEADLINE);
      // The event that gives the card another base may still be on its way.
      return baseBranch === change.baseBranch
        ? undefined
        : { leads: false, againMs: timing.retryMs };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The board shows its own reason for saying no.
      if (error.code === 'FAILED_PRECONDITION') return { leads: false, againMs: timing.retryMs };
      return { leads: error.retryable, refusal: error.message, againMs: timing.retryMs };
    }
  }

  private async record(work: Work, { leads, refusal }: Turn): Promise<void> {
    if (work.pull.state === 'merged') return;
    work.pull.leadsTrain = leads;
    work.pull.refusal = refusal ?? null;
    await this.store.save(work);
  }
}

/** Pushes a clean update to the card's branch. */
async function update({ change, pull }: Work, { mirror, signal, timing }: Site): Promise<Turn> {
  const { head, branch, fork } = pull;
  const subject = change.subject ? titleOf(change) : `Merge ${titleOf(change)}`;
  const message = withTrailers(subject, trailersOf(change));
  const to = await cleanUpdate(mirror, { base: pull.baseCommit ?? '', head, fork }, message);
  signal.throwIfAborted();
  const push = await fastForward(mirror, { branch, from: head, to });
  if (typeof push === 'object') return { leads: false, ...push, againMs: timing.retryMs };
  return { leads: true, againMs: push === 'pushed' ? 0 : timing.retryMs };
}

/** The head may still hold the commits of a card below, whose authors that card's squash credits. */
async function squashCredits({ pull, below }: Work, { repository, mirror }: Site) {
  if (repository.mergeMethod !== 'squash') return [];
  const landed = await presentCommits(
    mirror.git,
    [pull.baseCommit ?? [], below?.head ?? []].flat(),
  );
  const commits = await readCommits(mirror.git, [pull.head, ...landed.map((each) => `^${each}`)]);
  return creditsOf(commits, await mirror.committer());
}

/** A forge's own queue checks it against the moved base, and a push would drop it from there. */
async function isQueued({ pull: { askedTime, forgePull } }: Work, { hosted }: Site) {
  if (!hosted || !askedTime || !forgePull) return false;
  return hosted.ask(async (forge) => forge.isQueued?.(forgePull.number));
}

function awaitForge({ pull }: Work, { timing }: Site): Turn {
  if (msSince(pull.askedTime) <= timing.deadlineMs) return { leads: true, againMs: timing.retryMs };
  const refusal = `The forge has been asked to merge it, and still has not; see what holds it up there.`;
  return { leads: false, refusal };
}

/** Until it takes in the squash of the card below, a forge shows that card's change as its own. */
function needsRestacking({ pull }: Work): boolean {
  return pull.state === 'open' && !!pull.fork && !pull.obstacle && pull.conflicts.length === 0;
}

function overdueChecks({ pull }: Work, { timing }: Site): string | undefined {
  const late = pull.forgeChecks.find(({ state, missing }) => state !== 'passed' && !missing);
  if (!late || msSince(pull.readyTime) < timing.deadlineMs) return undefined;
  return `The check ${late.name} has not ended in time; see to it on the forge, and the merge goes on when it passes.`;
}

/** What was read of the forge may be minutes old. Returns nothing if the merge can go ahead. */
async function lastLook(work: Work, { hosted }: Site): Promise<Turn | undefined> {
  const { pull } = work;
  if (!hosted || !pull.forgePull) return undefined;
  if (pull.refusal && !hosted.isDue(work)) return { leads: false, refusal: pull.refusal };
  await hosted.readChecks(work);
  pull.checksState = withForgeChecks(pull);
  if (pull.checksState === 'pending') return { leads: true };
  if (pull.checksState === 'failed') return { leads: false };
  await hosted.readReview(work, pull.forgePull.number);
  if (pull.changesRequested?.commit !== pull.judgedCommit) return undefined;
  const refusal = `${pull.changesRequested.author} requested changes on the forge; push them, or have the review withdrawn.`;
  return { leads: false, refusal };
}

function afterFault(error: unknown, { repository, hosted, timing }: Site): Turn {
  const fault = keepFault(error);
  const againMs = hosted ? pauseAfter(fault, timing) : timing.retryMs;
  if (fault instanceof GitError) {
    return { leads: true, refusal: unreachable(repository.url, fault), againMs };
  }
  // A merge whose answer was lost may have happened, so nobody goes past it.
  return { leads: mayHaveActed(fault), refusal: fault.message, againMs };
}

const mayHaveActed = ({ kind }: ForgeError) => kind === 'down' || kind === 'rate_limit';
