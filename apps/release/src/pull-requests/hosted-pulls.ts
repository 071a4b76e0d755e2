import { readForgeChecks, storable } from '../checks/forge-check.reader.js';
import { commonChecks, graceLeft, missingChecks } from '../checks/forge-check.rules.js';
import {
  type Forge,
  ForgeError,
  type ForgePull,
  type HostedForge,
  isHosted,
  type PullFields,
} from '../forges/forge.js';
import type { Site } from '../reconciler/pass.js';
import { msSince } from '../reconciler/timing.js';
import { closingComment, fieldsOf } from './description.js';
import { dueForReading } from './poll.budget.js';
import type { Work } from './work.js';
import type { WorkStore } from './work.store.js';

/** Outlives the pass, since every event starts another. */
const rateLimits = new WeakMap<Forge, ForgeError>();

/** One pass's dealings with a hosted forge, which keep each pull request's counterpart in step. */
export class HostedPulls {
  private readonly counterparts = new Map<Work, ForgePull | undefined>();
  private due = new Set<Work>();
  private expected?: string[];
  /** What the next pull request in this pass would only run into again. */
  private fault?: ForgeError;

  constructor(
    private readonly site: Site,
    private readonly store: WorkStore,
    private readonly publicUrl?: string,
  ) {}

  /** Asks nothing of a forge that has said to wait. */
  async ask<T>(call: (forge: HostedForge) => Promise<T>): Promise<T> {
    const forge = this.site.forge();
    if (!isHosted(forge)) throw new Error('Plain git has no pull requests of its own.');
    const limit = rateLimits.get(forge);
    if (limit?.retryTime && limit.retryTime > new Date()) throw limit;
    this.site.signal.throwIfAborted();
    try {
      return await call(forge);
    } catch (error) {
      if (error instanceof ForgeError && error.retryTime) rateLimits.set(forge, error);
      throw error;
    }
  }

  /** Closes on the forge what has been closed here. */
  async closeReplaced(): Promise<undefined> {
    for (const pull of await this.store.stillOpenOnForge(this.site.repository.project)) {
      const remote = pull.forgePull && (await this.find(pull.forgePull));
      const comment = closingComment(pull, this.publicUrl);
      if (remote) await this.ask((forge) => forge.closePull(remote.number, comment));
      await this.store.noteClosedOnForge(pull);
    }
  }

  /** Reads how every counterpart stands. Returns whether any has merged since the last pass. */
  async look(works: Work[]): Promise<boolean> {
    const listed = await this.ask((forge) => forge.listOpenPulls());
    const open = new Map(listed.map((remote) => [remote.url, remote]));
    this.due = dueForReading(works, this.site.timing.pollMs);
    let anyMerged = false;
    for (const work of works) {
      const { forgePull: known, askedTime } = work.pull;
      if (!known) continue;
      // The list may lag behind a merge that was just asked for.
      let remote = askedTime && this.isDue(work) ? undefined : open.get(known.url);
      const ended = known.state === 'merged' || (known.state === 'closed' && !this.isDue(work));
      remote ??= ended ? known : await this.find(known);
      anyMerged ||= remote?.state === 'merged' && known.state !== 'merged';
      this.counterparts.set(work, remote);
    }
    return anyMerged;
  }

  counterpartOf(work: Work): ForgePull | undefined {
    return this.counterparts.get(work);
  }

  isDue(work: Work): boolean {
    return this.due.has(work);
  }

  /** Opens or updates a live pull request's counterpart, and reads what is due of it. */
  async sync(work: Work, { hadObstacle }: { hadObstacle: boolean }): Promise<void> {
    const { pull } = work;
    const remote = this.counterpartOf(work);
    // One whose base was deleted before it could be retargeted was closed by the forge itself.
    const orphaned = remote?.base !== pull.baseBranch && !hadObstacle;
    if (remote?.state === 'closed' && !orphaned && !pull.archived) {
      pull.forgePull = remote;
      pull.obstacle ??= `Its pull request was closed on the forge; reopen ${remote.url}, or give feedback to go on under a new one.`;
    }
    if (pull.obstacle) {
      if (this.isDue(work)) pull.readTime &&= new Date();
      return;
    }
    if (this.fault) throw this.fault;
    try {
      const present =
        pull.archived && remote?.state === 'closed' ? await this.reopen(remote) : remote;
      const standing = present?.state === 'open' ? present : await this.open(work);
      pull.archived = false;
      await this.update(work, standing);
    } catch (error) {
      if (error instanceof ForgeError && error.kind !== 'refused') this.fault = error;
      throw error;
    }
  }

  async readChecks({ pull }: Work): Promise<void> {
    const { repository, timing } = this.site;
    const named = repository.expectedChecks.length > 0;
    this.expected ??= named
      ? repository.expectedChecks
      : commonChecks(await this.store.recentForgeChecks(repository.project));
    const ageMs = msSince(pull.readyTime);
    const reported = await this.ask((forge) => readForgeChecks(forge, pull));
    // An owner who names the checks has said that there are no others to wait for.
    const limits = named ? { ...timing, graceMs: 0 } : timing;
    pull.forgeChecks = [...reported, ...missingChecks(reported, this.expected, ageMs, limits)];
    pull.readTime = new Date();
  }

  async readReview({ pull }: Work, number: number): Promise<void> {
    const review = await this.ask((forge) => forge.changesRequested(number));
    if (review?.id === pull.changesRequested?.id) return;
    pull.changesRequested = review
      ? { ...review, text: storable(review.text), commit: pull.judgedCommit }
      : null;
  }

  /** Unset if the forge no longer shows it, as after somebody has deleted it. */
  private async find({ number }: ForgePull): Promise<ForgePull | undefined> {
    try {
      return await this.ask((forge) => forge.getPull(number));
    } catch (error) {
      if (error instanceof ForgeError && error.kind === 'permission') return undefined;
      throw error;
    }
  }

  /** Unset if the forge refuses, as it does once the branch has been rewritten. */
  private async reopen({ number }: ForgePull): Promise<ForgePull | undefined> {
    try {
      return await this.ask((forge) => forge.reopenPull(number));
    } catch (error) {
      if (error instanceof ForgeError && error.kind === 'refused') return undefined;
      throw error;
    }
  }

  private async open(work: Work): Promise<ForgePull> {
    const { pull } = work;
    const fields = fieldsOf(work, this.publicUrl);
    const remote = await this.ask((forge) => forge.openPull(pull.branch, fields));
    Object.assign(pull, { forgePull: remote, sentFields: fields, readyTime: null });
    return remote;
  }

  private async update(work: Work, remote: ForgePull): Promise<void> {
    const { pull } = work;
    const fields = fieldsOf(work, this.publicUrl);
    const changed = changedFields(fields, pull.sentFields, remote);
    try {
      if (Object.keys(changed).length > 0) {
        await this.ask((forge) => forge.updatePull(remote.number, changed));
      }
      pull.sentFields = fields;
    } catch (error) {
      // Words alone, such as a demo's link, hold up no merge. The next pass sends them again.
      if (!(error instanceof ForgeError) || 'base' in changed || 'draft' in changed) throw error;
    }
    if (remote.version !== pull.forgePull?.version) {
      await this.readReview(work, remote.number);
      this.due.add(work);
    }
    pull.forgePull = { ...remote, base: fields.base };

    if (fields.draft) pull.readyTime = null;
    else if (!pull.readyTime) Object.assign(pull, { readyTime: new Date(), readTime: null });
    const due = this.isDue(work) || graceLeft(pull, this.site.timing) === 0;
    if (!fields.draft && due) await this.readChecks(work);
  }
}

/** The base and leaving draft are insisted on. A person's edit of the rest stands until it changes. */
function changedFields(fields: PullFields, sent: PullFields | null, remote: ForgePull) {
  const { title, description, base, draft } = fields;
  const changed: Partial<PullFields> = {};
  if (title !== sent?.title) changed.title = title;
  if (description !== sent?.description) changed.description = description;
  if (base !== remote.base) changed.base = base;
  if (draft !== remote.draft && (!draft || !sent?.draft)) changed.draft = draft;
  return changed;
}
