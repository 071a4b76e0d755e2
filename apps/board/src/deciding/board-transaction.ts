import { type Outbox, topics } from '#bus';
import type { Transaction } from '#database';
import { noSuchCard } from '#service';
import { affectedBy } from '#workflow';
import { CardEntity } from '../cards/card.entity.js';
import { changeOf } from '../changes/change.js';
import { needOf } from '../conversation/need.js';
import type { ProjectEntity } from '../projects/project.entity.js';
import { wantedJobsOf } from '../rounds/wanted-jobs.js';
import { outlineOf } from './conclusion.js';
import { keysOfKin } from './kin.js';
import { OpenCard } from './open-card.js';
import type { Situations } from './situations.js';

/** One command or event, under the lock on its project: change cards, then settle each. */
export class BoardTransaction {
  readonly changedCards = new Set<string>();
  projectChanged = false;
  private readonly affected = new Set<string>();

  constructor(
    readonly tx: Transaction,
    readonly project: ProjectEntity,
    readonly situations: Situations,
    private readonly outbox: Outbox,
  ) {}

  async open(key: string): Promise<OpenCard> {
    const card = await this.tx.findOneBy(CardEntity, { key, project: this.project.key });
    if (!card) throw noSuchCard(key);
    return new OpenCard(this.tx, await this.situations.of(card));
  }

  /** Decides the card, saves it, tells the other services, and notes whom else it affects. */
  async settle(open: OpenCard): Promise<void> {
    const { card, situation, before } = open;
    const needed = card.needs;
    const decision = await open.advance();
    if (await open.save()) this.changedCards.add(card.key);

    if (card.rounds.length > 0) {
      const wanted = wantedJobsOf(situation, this.project);
      await this.outbox.put(this.tx, topics.wantedJobs, wanted, { live: wanted.jobs.length > 0 });
    }
    const change = changeOf(situation, decision);
    if (change)
      await this.outbox.put(this.tx, topics.change, change, {
        live: card.unmerged && !card.archived,
      });
    for (const judgement of open.judgements) {
      await this.outbox.put(this.tx, topics.judgement, judgement, { live: false });
    }
    if (needed ?? card.needs) {
      await this.outbox.put(this.tx, topics.need, await needOf(this.tx, card), { live: false });
    }

    for (const kin of affectedBy(before, outlineOf(situation))) {
      this.reconsider(await keysOfKin(this.tx, kin, card, before));
    }
    this.affected.delete(card.key);
  }

  /** These cards are decided again before the transaction commits. */
  reconsider(keys: string[]): void {
    for (const key of keys) this.affected.add(key);
  }

  async settleAffected(): Promise<void> {
    // A set is walked in the order of insertion, and the walk takes in what is added meanwhile.
    for (const key of this.affected) await this.settle(await this.open(key));
  }

  /** Stores and publishes the project's settings and workflow under a new version. */
  async saveProject(): Promise<void> {
    this.project.version += 1;
    this.projectChanged = true;
    await this.tx.save(this.project);
    await this.outbox.put(this.tx, topics.project, this.project.toMessage(), { live: true });
  }
}
