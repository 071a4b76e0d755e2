import { Injectable } from '@nestjs/common';
import { type EntityManager, LessThanOrEqual } from 'typeorm';
import { Outbox, topics } from '#bus';
import type { Transaction } from '#database';
import { Refusal } from '#refusal';
import { isUnderWay, OWNER } from './trial-state.js';
import { TrialEntity } from './trial.entity.js';

const KEPT = 5;

/** Writes a trial and the request for its job in one transaction. */
@Injectable()
export class TrialStore {
  constructor(private readonly outbox: Outbox) {}

  /** Call this before `save`. It locks until the transaction ends, and returns the latest trial. */
  async lock(tx: Transaction, project: string): Promise<TrialEntity | undefined> {
    await tx.lock(`trials of ${project}`);
    return (await this.list(tx, project))[0];
  }

  /** An empty id means the latest. */
  async require(manager: EntityManager, { project, id }: { project: string; id: string }) {
    const row = (await this.list(manager, project)).find(({ trial }) => !id || trial.id === id);
    if (row) return row;
    const cause = id ? `keeps its latest ${KEPT} trials, and that is none of them` : 'has no trial';
    const sentence = `${project} ${cause}; start one with \`yardmaster project try ${project}\`.`;
    throw new Refusal('NOT_FOUND', 'NO_TRIAL', sentence);
  }

  /** Save only the project's latest trial, since all trials share one set of wanted jobs. */
  async save(tx: Transaction, row: TrialEntity): Promise<void> {
    const { project, number, trial, job } = row;
    await tx.upsert(TrialEntity, row, ['project', 'number']);
    await tx.delete(TrialEntity, { project, number: LessThanOrEqual(number - KEPT) });
    const live = isUnderWay(trial);
    const wanted = { owner: OWNER, project, card: trial.card, jobs: live ? [job] : [] };
    this.outbox.put(tx, topics.wantedJobs, wanted, { live });
  }

  private list(manager: EntityManager, project: string): Promise<TrialEntity[]> {
    return manager.find(TrialEntity, { where: { project }, order: { number: 'DESC' } });
  }
}
