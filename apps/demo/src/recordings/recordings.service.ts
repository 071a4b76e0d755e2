import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Any } from 'typeorm';
import { Outbox, topics } from '#bus';
import type { Transaction } from '#database';
import { CardEntity } from './card.entity.js';
import { DemoEntity, IN_PROGRESS } from './demo.entity.js';
import { eligibilityOf } from './eligibility.js';
import { settingsOf } from './project.entity.js';
import { OWNER } from './recording-job.js';

const SWITCHED_OFF = 'Demo videos were switched off before this commit was recorded.';

/** Writes cards' demos, and keeps the jobs that are wanted in step with them. */
@Injectable()
export class RecordingsService {
  constructor(private readonly outbox: Outbox) {}

  /**
   * Creates a demo for the card's judged commit, if it is eligible. The merge train's clean updates
   * do not change the judged commit, and so create none.
   */
  async ensureDemo(tx: Transaction, card: string): Promise<void> {
    const { project, change, pull } = await lockCard(tx, card);
    if (!change || !pull) return;
    const head = eligibilityOf(change, pull);
    const { enabled, uiPaths } = await settingsOf(tx, project);
    if (!head || !enabled) return;
    const { skip = '' } = head;
    const state = skip ? 'skipped' : 'waiting';
    await tx.query(
      `INSERT INTO demos (id, project, card, commit, state, message, provisional)
       VALUES ($1, $2, $3, $4, $5, $6, $7)
       ON CONFLICT (card, commit) DO UPDATE
         SET id = $1, state = $5, message = $6, provisional = $7, missed_paths = NULL
         WHERE (demos.provisional AND demos.message <> $6) OR demos.missed_paths <> $8`,
      [randomUUID(), project, card, pull.judgedCommit, state, skip, !!skip, uiPaths],
    );
  }

  /** Changes a demo that has not ended. */
  async advance(
    tx: Transaction,
    { id, card }: Pick<DemoEntity, 'id' | 'card'>,
    change: Partial<DemoEntity>,
  ): Promise<void> {
    const { project } = await lockCard(tx, card);
    const state = Any(IN_PROGRESS);
    await tx.update(DemoEntity, { id, state }, change);
    const jobs = (await tx.findBy(DemoEntity, { card, state })).flatMap(({ job }) => job ?? []);
    const wanted = { owner: OWNER, project, card, jobs };
    this.outbox.put(tx, topics.wantedJobs, wanted, { live: jobs.length > 0 });
    if (change.job) this.outbox.put(tx, topics.demo, { project, card }, { live: false });
  }

  /** Creates demos for open cards if demos are on, or cancels the waiting ones if they are off. */
  async applySettings(tx: Transaction, project: string): Promise<void> {
    const order = { card: 'ASC' } as const;
    if ((await settingsOf(tx, project)).enabled) {
      const cards = await tx.find(CardEntity, { where: { project, open: true }, order });
      for (const { card } of cards) await this.ensureDemo(tx, card);
      return;
    }
    for (const demo of await tx.find(DemoEntity, { where: { project, state: 'waiting' }, order })) {
      await this.advance(tx, demo, skipped(SWITCHED_OFF, { provisional: true }));
    }
  }
}

export function skipped(message: string, more: Partial<DemoEntity>): Partial<DemoEntity> {
  return { state: 'skipped', message, provisional: false, job: null, ...more };
}

/** Every write to a card's demos holds this lock, so that no set of wanted jobs misses one. */
function lockCard(tx: Transaction, card: string): Promise<CardEntity> {
  return tx.findOneOrFail(CardEntity, { where: { card }, lock: { mode: 'pessimistic_write' } });
}
