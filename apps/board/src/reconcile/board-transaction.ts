import { type Outbox, topics } from '#bus';
import type { Place } from '#contracts/board/v1/project';
import type { Transaction } from '#database';
import { affectedBy } from '#workflow';
import { changeOf } from '../snapshots/change.js';
import { needOf } from '../snapshots/need.js';
import { wantedJobsOf } from '../snapshots/wanted-jobs.js';
import type { ProjectEntity } from '../storage/project.entity.js';
import { descendantsOf, relatedKeys } from '../storage/relatives.js';
import { hasWipLimit, type SituationReader } from '../storage/situation-reader.js';
import { outlineOf } from './apply-decision.js';
import { LockedCard } from './locked-card.js';

/**
 * One command or group of events, under the project's lock. Load a card, change it, reconcile it.
 */
export class BoardTransaction {
  readonly changedCards = new Map<string, Place>();
  /** The changed cards that need or needed a person, each with whether its need is new. */
  readonly changedNeeds = new Map<string, boolean>();
  projectChanged = false;
  private last?: LockedCard;
  private readonly affected = new Set<string>();

  constructor(
    readonly tx: Transaction,
    readonly project: ProjectEntity,
    readonly situations: SituationReader,
    private readonly outbox: Outbox,
  ) {}

  async load(key: string): Promise<LockedCard> {
    return new LockedCard(this.tx, await this.situations.read(key));
  }

  /** Decides the card, saves it, publishes its snapshots, and queues the cards that it affects. */
  async reconcile(locked: LockedCard): Promise<void> {
    const { card, situation, before } = locked;
    const { needs: needed, neededAt } = card;
    // Archiving keeps a card of a removed project from starting a round or merging.
    if (this.project.removing) card.archived = true;
    const decision = await locked.advance();
    if (locked.crossedFamilyLimit) {
      const root = (situation.family.ancestors.at(-1) ?? card).key;
      this.reconsider([root, ...(await descendantsOf(this.tx, root)).map(({ key }) => key)]);
    }
    if (await locked.save()) {
      this.changedCards.set(card.key, { card: card.key, column: card.drawnIn, rank: card.rank });
      if ((needed ?? card.needs) && !this.changedNeeds.get(card.key)) {
        this.changedNeeds.set(card.key, card.needs !== null && card.neededAt !== neededAt);
      }
    }

    if (card.rounds.length > 0) {
      const wanted = wantedJobsOf(situation, this.project);
      this.outbox.put(this.tx, topics.wantedJobs, wanted, { live: wanted.jobs.length > 0 });
    }
    const change = changeOf(situation, decision, this.project);
    const live = card.unmerged && !card.archived;
    if (change) this.outbox.put(this.tx, topics.change, change, { live });
    for (const judgement of locked.judgements) {
      this.outbox.put(this.tx, topics.judgement, judgement, { live: false });
    }
    if (needed ?? card.needs) {
      this.outbox.put(this.tx, topics.need, await needOf(this.tx, card), { live: false });
    }

    const relations = affectedBy(before, outlineOf(situation)).filter(
      (each) => each !== 'wipWaiters' || hasWipLimit(this.project.workflow),
    );
    const keys = await Promise.all(
      relations.map((each) => relatedKeys(this.tx, each, card, before)),
    );
    this.reconsider(keys.flat());
    this.affected.delete(card.key);
    this.last = locked;
  }

  /** The card as the transaction left it. It is unset if another card changed too. */
  onlyChangedCard(key: string): LockedCard | undefined {
    const alone = [...this.changedCards.keys()].every((each) => each === key);
    return alone && this.last?.card.key === key ? this.last : undefined;
  }

  /** Queues these cards to be reconciled before the transaction commits. */
  reconsider(keys: string[]): void {
    for (const key of keys) this.affected.add(key);
  }

  async reconcileAffected(): Promise<void> {
    // Iterating a Set also visits the keys that are added meanwhile, in the order of insertion.
    for (const key of this.affected) await this.reconcile(await this.load(key));
  }

  /** Stores and publishes the project's settings and workflow under a new version. */
  async saveProject(): Promise<void> {
    this.project.version += 1;
    this.projectChanged = true;
    await this.tx.save(this.project);
    this.outbox.put(this.tx, topics.project, this.project.toMessage(), { live: true });
  }
}
