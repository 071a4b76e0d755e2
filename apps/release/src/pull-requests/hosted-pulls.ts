import {
  commonChecks,
  graceLeft,
  missingChecks,
  readForgeChecks,
  storable,
} from '../checks/forge-checks.js';
import { ForgeError, ignoring } from '../forges/forge-error.js';
import {
  type Forge,
  type ForgePull,
  type HostedForge,
  isHosted,
  type PullFields,
} from '../forges/forge.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { msSince, type Timing } from '../repositories/timing.js';
import type { CardWorkStore } from './card-work-store.service.js';
import type { CardWork } from './card-work.js';
import { closingComment, fieldsOf } from './description.js';
import { dueForReading } from './poll-budget.js';

export interface ForgeContext {
  repository: RepositoryEntity;
  /** Throws a ForgeError if the credential cannot be read. */
  forge: () => Forge;
  timing: Timing;
  signal: AbortSignal;
}

/** Rate limits are remembered across runs, since every event starts a new run. */
const rateLimits = new WeakMap<Forge, ForgeError>();

/** Keeps the pull requests on a hosted forge in sync with Yardmaster's, for one reconcile run. */
export class HostedPulls {
  private readonly forgePulls = new Map<CardWork, ForgePull | undefined>();
  private due = new Set<CardWork>();
  private expected?: string[];
  /** An error that the next pull request in this run would only hit again. */
  private lastError?: ForgeError;

  constructor(
    private readonly context: ForgeContext,
    private readonly store: CardWorkStore,
    private readonly publicUrl?: string,
  ) {}

  /** Calls the forge, unless its rate limit is still in force. */
  async ask<T>(call: (forge: HostedForge) => Promise<T>): Promise<T> {
    const forge = this.context.forge();
    if (!isHosted(forge)) throw new Error('Plain git has no pull requests of its own.');
    const limit = rateLimits.get(forge);
    if (limit?.retryTime && limit.retryTime > new Date()) throw limit;
    this.context.signal.throwIfAborted();
    try {
      return await call(forge);
    } catch (error) {
      if (error instanceof ForgeError && error.retryTime) rateLimits.set(forge, error);
      throw error;
    }
  }

  /** Closes the forge's pull requests that Yardmaster has closed in its own database. */
  async closeReplaced(): Promise<undefined> {
    for (const pull of await this.store.stillOpenOnForge(this.context.repository.project)) {
      const remote = pull.forgePull && (await this.find(pull.forgePull));
      const comment = closingComment(pull, this.publicUrl);
      if (remote) await this.ask((forge) => forge.closePull(remote.number, comment));
      await this.store.noteClosedOnForge(pull);
    }
  }

  /** Reads each pull request from the forge. Returns whether any has merged since the last run. */
  async refresh(works: CardWork[]): Promise<boolean> {
    const listed = await this.ask((forge) => forge.listOpenPulls());
    const open = new Map(listed.map((remote) => [remote.url, remote]));
    this.due = dueForReading(works, this.context.timing.pollMs);
    let anyMerged = false;
    for (const work of works) {
      const { forgePull: known, askedTime } = work.pull;
      if (!known) continue;
      // The list may lag behind a merge that was just asked for.
      let remote = askedTime && this.isDue(work) ? undefined : open.get(known.url);
      const ended = known.state === 'merged' || (known.state === 'closed' && !this.isDue(work));
      remote ??= ended ? known : await this.find(known);
      anyMerged ||= remote?.state === 'merged' && known.state !== 'merged';
      this.forgePulls.set(work, remote);
    }
    return anyMerged;
  }

  forgePullOf(work: CardWork): ForgePull | undefined {
    return this.forgePulls.get(work);
  }

  isDue(work: CardWork): boolean {
    return this.due.has(work);
  }

  /** Opens or updates a live pull request on the forge, and reads its checks if that is due. */
  async sync(work: CardWork, { wasBlocked }: { wasBlocked: boolean }): Promise<void> {
    const { pull } = work;
    const remote = this.forgePullOf(work);
    // The forge itself closes a pull request whose base is deleted before it is retargeted.
    const orphaned = remote?.base !== pull.baseBranch && !wasBlocked;
    if (remote?.state === 'closed' && !orphaned && !pull.archived) {
      pull.forgePull = remote;
      pull.blockingProblem ??= `Its pull request was closed on the forge; reopen ${remote.url}, or give feedback to go on under a new one.`;
    }
    if (pull.blockingProblem) {
      if (this.isDue(work)) pull.readTime &&= new Date();
      return;
    }
    if (this.lastError) throw this.lastError;
    try {
      const present =
        pull.archived && remote?.state === 'closed' ? await this.reopen(remote) : remote;
      const open = present?.state === 'open' ? present : await this.open(work);
      pull.archived = false;
      await this.update(work, open);
    } catch (error) {
      if (error instanceof ForgeError && error.kind !== 'refused') this.lastError = error;
      throw error;
    }
  }

  async readChecks({ pull }: CardWork): Promise<void> {
    const { repository, timing } = this.context;
    const named = repository.expectedChecks.length > 0;
    this.expected ??= named
      ? repository.expectedChecks
      : commonChecks(await this.store.recentForgeChecks(repository.project));
    const ageMs = msSince(pull.readyTime);
    const reported = await this.ask((forge) => readForgeChecks(forge, pull, timing));
    // An owner who names the checks has said that there are no others to wait for.
    const limits = named ? { ...timing, graceMs: 0 } : timing;
    pull.forgeChecks = [...reported, ...missingChecks(reported, this.expected, ageMs, limits)];
    pull.readTime = new Date();
  }

  async readReview({ pull }: CardWork, number: number): Promise<void> {
    const review = await this.ask((forge) => forge.changesRequested(number));
    if (review?.id === pull.changesRequested?.id) return;
    pull.changesRequested = review
      ? { ...review, text: storable(review.text), commit: pull.judgedCommit }
      : null;
  }

  /** Returns nothing if the forge no longer has the pull request, as after a deletion. */
  private find({ number }: ForgePull): Promise<ForgePull | undefined> {
    return this.ask((forge) => forge.getPull(number)).catch(ignoring('permission'));
  }

  /** Returns nothing if the forge refuses, as it does once the branch has been rewritten. */
  private reopen({ number }: ForgePull): Promise<ForgePull | undefined> {
    return this.ask((forge) => forge.reopenPull(number)).catch(ignoring('refused'));
  }

  private async open(work: CardWork): Promise<ForgePull> {
    const { pull } = work;
    const fields = fieldsOf(work, this.publicUrl);
    const remote = await this.ask((forge) => forge.openPull(pull.branch, fields));
    Object.assign(pull, { forgePull: remote, sentFields: fields, readyTime: null });
    return remote;
  }

  private async update(work: CardWork, remote: ForgePull): Promise<void> {
    const { pull } = work;
    const fields = fieldsOf(work, this.publicUrl);
    const changed = changedFields(fields, pull.sentFields, remote);
    try {
      if (Object.keys(changed).length > 0) {
        await this.ask((forge) => forge.updatePull(remote.number, changed));
      }
      pull.sentFields = fields;
    } catch (error) {
      // A failed edit of the title or description blocks no merge. The next run retries it.
      if (!(error instanceof ForgeError) || 'base' in changed || 'draft' in changed) throw error;
    }
    if (remote.version !== pull.forgePull?.version) {
      await this.readReview(work, remote.number);
      this.due.add(work);
    }
    pull.forgePull = { ...remote, base: fields.base };

    if (fields.draft) pull.readyTime = null;
    else if (!pull.readyTime) Object.assign(pull, { readyTime: new Date(), readTime: null });
    const due = this.isDue(work) || graceLeft(pull, this.context.timing) === 0;
    if (!fields.draft && due) await this.readChecks(work);
  }
}

/** Enforces the base and the end of a draft. A person's other edits stay until ours change. */
function changedFields(fields: PullFields, sent: PullFields | null, remote: ForgePull) {
  const { title, description, base, draft } = fields;
  const changed: Partial<PullFields> = {};
  if (title !== sent?.title) changed.title = title;
  if (description !== sent?.description) changed.description = description;
  if (base !== remote.base) changed.base = base;
  if (draft !== remote.draft && (!draft || !sent?.draft)) changed.draft = draft;
  return changed;
}
