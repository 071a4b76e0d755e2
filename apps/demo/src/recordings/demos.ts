import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Any } from 'typeorm';
import { Outbox, topics } from '#bus';
import type { Transaction } from '#database';
import { settingsOf } from '../settings/project.entity.js';
import { CardRow } from './card.entity.js';
import { DemoRow, UNDER_WAY } from './demo.entity.js';
import { OWNER } from './demo.job.js';
import { judgeHead } from './head.rules.js';

const SWITCHED_OFF = 'Demo videos were switched off before this commit was recorded.';

/** Writes cards' demos, and keeps the jobs that are wanted in step with them. */
@Injectable()
export class Demos {
  constructor(private readonly outbox: Outbox) {}

  /**
   * Gives the card's head a demo, if it is due one. The merge train's clean updates leave the
   * judged commit as it is, and so add none.
   */
  async noteHead(tx: Transaction, card: string): Promise<void> {
    const { project, change, pull } = await lockCard(tx, card);
    if (!change || !pull) return;
    const head = judgeHead(change, pull);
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
    { id, card }: Pick<DemoRow, 'id' | 'card'>,
    change: Partial<DemoRow>,
  ): Promise<void> {
    const { project } = await lockCard(tx, card);
    const state = Any(UNDER_WAY);
    await tx.update(DemoRow, { id, state }, change);
    const jobs = (await tx.findBy(DemoRow, { card, state })).flatMap(({ job }) => job ?? []);
    const wanted = { owner: OWNER, project, card, jobs };
    this.outbox.put(tx, topics.wantedJobs, wanted, { live: jobs.length > 0 });
    if (change.job) this.outbox.put(tx, topics.demo, { project, card }, { live: false });
  }

  /** After a change of settings: takes up the heads that are green now, or calls off what waits. */
  async reconsider(tx: Transaction, project: string): Promise<void> {
    const order = { card: 'ASC' } as const;
    if ((await settingsOf(tx, project)).enabled) {
      const cards = await tx.find(CardRow, { where: { project, open: true }, order });
      for (const { card } of cards) await this.noteHead(tx, card);
      return;
    }
    for (const demo of await tx.find(DemoRow, { where: { project, state: 'waiting' }, order })) {
      await this.advance(tx, demo, skipped(SWITCHED_OFF, { provisional: true }));
    }
  }
}

export function skipped(message: string, more: Partial<DemoRow>): Partial<DemoRow> {
  return { state: 'skipped', message, provisional: false, job: null, ...more };
}

/** Whatever writes a card's demos holds this, so that no set of wanted jobs misses one. */
function lockCard(tx: Transaction, card: string): Promise<CardRow> {
  return tx.findOneOrFail(CardRow, { where: { card }, lock: { mode: 'pessimistic_write' } });
}
