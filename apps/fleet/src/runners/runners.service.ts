import { Injectable } from '@nestjs/common';
import { LessThan, Raw } from 'typeorm';
import { Outbox, topics } from '#bus';
import type { Runner } from '#contracts/fleet/v1/fleet';
import { Database, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { Loops } from '#service';
import { FleetSettings } from '../settings.js';
import { RunnerEntity, runnerOf } from './runner.entity.js';

const BATCH = 200;
const lock = { mode: 'pessimistic_write' } as const;

/** Drains and revokes runners, and deletes the ephemeral ones that have been gone for long. */
@Injectable()
export class RunnersService {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
    settings: FleetSettings,
    loops: Loops,
  ) {
    const afterMs = settings.FORGET_RUNNER_MS;
    loops.add(() => this.forget(new Date(Date.now() - afterMs)), {
      periodMs: settings.FORGET_SWEEP_MS,
      failure: 'Runners that are gone could not be forgotten',
    });
  }

  setDraining(idOrName: string, draining: boolean): Promise<Runner> {
    return this.database.transaction(async (tx) => {
      const row = await find(tx, idOrName);
      await tx.update(RunnerEntity, row.id, { draining });
      const status = { runner: row.id, draining, revoked: false };
      this.outbox.put(tx, topics.runnerStanding, status, { live: draining });
      return runnerOf({ ...row, draining });
    });
  }

  revoke(idOrName: string): Promise<Runner> {
    return this.database.transaction(async (tx) => {
      const row = await find(tx, idOrName);
      await this.remove(tx, row);
      return runnerOf({ ...row, connected: false });
    });
  }

  private forget(goneSince: Date): Promise<number | undefined> {
    return this.database.transaction(async (tx) => {
      const where = { ephemeral: true, connected: false, changeTime: LessThan(goneSince) };
      const gone = await tx.find(RunnerEntity, { where, order: { id: 'ASC' }, take: BATCH, lock });
      for (const row of gone) await this.remove(tx, row);
      return gone.length === BATCH ? 0 : undefined;
    });
  }

  async remove(tx: Transaction, { id }: Pick<RunnerEntity, 'id'>): Promise<void> {
    await tx.delete(RunnerEntity, id);
    const status = { runner: id, draining: false, revoked: true };
    this.outbox.put(tx, topics.runnerStanding, status, { live: false });
  }
}

/** An id is tried before a name, so that no runner gains by taking another's id as its name. */
async function find(tx: Transaction, idOrName: string): Promise<RunnerEntity> {
  const name = Raw((column) => `lower(${column}) = lower(:idOrName)`, { idOrName });
  const row =
    (await tx.findOne(RunnerEntity, { where: { id: idOrName }, lock })) ??
    (await tx.findOne(RunnerEntity, { where: { name }, lock }));
  if (row) return row;
  const sentence = `There is no runner "${idOrName}"; \`yardmaster runner list\` shows them.`;
  throw new Refusal('NOT_FOUND', 'NO_RUNNER', sentence);
}
