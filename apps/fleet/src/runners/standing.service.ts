import { Injectable } from '@nestjs/common';
import { LessThan, Raw } from 'typeorm';
import { Outbox, topics } from '#bus';
import type { Runner } from '#contracts/fleet/v1/fleet';
import { Database, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { Loops } from '#service';
import { FleetSettings } from '../settings.js';
import { runnerOf, RunnerRow } from './runner.entity.js';

const BATCH = 200;
const lock = { mode: 'pessimistic_write' } as const;

/** How a machine leaves: drained for a while, revoked by an admin, or forgotten. */
@Injectable()
export class Standing {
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
      await tx.update(RunnerRow, row.id, { draining });
      const standing = { runner: row.id, draining, revoked: false };
      this.outbox.put(tx, topics.runnerStanding, standing, { live: draining });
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
      const gone = await tx.find(RunnerRow, { where, order: { id: 'ASC' }, take: BATCH, lock });
      for (const row of gone) await this.remove(tx, row);
      return gone.length === BATCH ? 0 : undefined;
    });
  }

  async remove(tx: Transaction, { id }: Pick<RunnerRow, 'id'>): Promise<void> {
    await tx.delete(RunnerRow, id);
    const standing = { runner: id, draining: false, revoked: true };
    this.outbox.put(tx, topics.runnerStanding, standing, { live: false });
  }
}

/** The id wins, so that no runner gains by taking another's as its name. */
async function find(tx: Transaction, idOrName: string): Promise<RunnerRow> {
  const name = Raw((column) => `lower(${column}) = lower(:idOrName)`, { idOrName });
  const row =
    (await tx.findOne(RunnerRow, { where: { id: idOrName }, lock })) ??
    (await tx.findOne(RunnerRow, { where: { name }, lock }));
  if (row) return row;
  const sentence = `There is no runner "${idOrName}"; \`yardmaster runner list\` shows them.`;
  throw new Refusal('NOT_FOUND', 'NO_RUNNER', sentence);
}
