import { Inject, Optional, type Type } from '@nestjs/common';
import { discardEvents, fenceOff, type StoredEvent } from '#bus';
import { type PurgeProjectRequest, PurgeServiceDefinition } from '#contracts/board/v1/purge';
import { Database, type Transaction } from '#database';
import type { ServiceName } from '#installation';
import { Allow, servicesOnly } from './access.js';
import { type Handlers, Serves } from './serves.js';

const BATCH = 2000;

/** The rows of a table for which a condition holds, in which $1 is the project's key. */
export interface ProjectRows {
  table: string;
  where: string;
  /** If set, the rows are updated with this instead of deleted. It must make the condition false. */
  set?: string;
}

/**
 * Describes what a service stores of a project. A service that stores any provides a subclass under
 * this class.
 */
export abstract class ProjectData {
  /** The rows are deleted in this order, in batches that keep no lock for long. */
  abstract readonly rows: ProjectRows[];
  /** Deletes whatever else there is, in the transaction that ends the purge. */
  finish?(tx: Transaction, project: string): Promise<void>;
}

/** The condition for a table that names only the card. */
export const OF_PROJECTS_CARD = `split_part(card, '-', 1) = $1`;

export function purgeOf(service: ServiceName) {
  return { ...PurgeServiceDefinition, fullName: `yardmaster.${service}.v1.PurgeService` };
}

export function purgeController(service: ServiceName): Type {
  @Serves(purgeOf(service))
  class PurgeController implements Handlers<PurgeServiceDefinition> {
    constructor(
      private readonly database: Database,
      @Optional() @Inject(ProjectData) private readonly data?: ProjectData,
    ) {}

    @Allow(servicesOnly)
    purgeProject(request: PurgeProjectRequest) {
      return purge(this.database, request, this.data);
    }
  }
  return PurgeController;
}

async function purge(database: Database, removal: PurgeProjectRequest, data?: ProjectData) {
  const { project, version } = removal;
  /** Fencing: a call that a repeat has overtaken does nothing more, since the key may be in use again. */
  const step = <T>(work: (tx: Transaction) => Promise<T>) =>
    database.transaction(async (tx) => {
      const due = await tx.query<unknown[]>(
        `SELECT FROM removed_project WHERE key = $1 AND version = $2 AND purge_time IS NULL
            FOR UPDATE`,
        [project, version],
      );
      return due.length > 0 ? work(tx) : undefined;
    });

  await database.transaction((tx) => fenceOff(tx, removal));
  for (const rows of data?.rows ?? []) {
    while (await step((tx) => purgeBatch(tx, rows, project)));
  }
  for (const table of ['outbox', 'set_aside'] as const) {
    let after: StoredEvent | undefined = { topic: '', key: '' };
    while (after) {
      const from: StoredEvent = after;
      after = await step((tx) => discardEvents(tx, table, project, from));
    }
  }
  await step(async (tx) => {
    await data?.finish?.(tx, project);
    await tx.query('UPDATE removed_project SET purge_time = $2 WHERE key = $1', [
      project,
      new Date(),
    ]);
  });
}

/** Returns whether any rows were left to purge. */
async function purgeBatch(tx: Transaction, { table, where, set }: ProjectRows, project: string) {
  const [, count] = await tx.query<[unknown, number]>(
    `${set ? `UPDATE ${table} SET ${set}` : `DELETE FROM ${table}`} WHERE ctid = ANY(ARRAY(
       SELECT ctid FROM ${table} WHERE ${where} LIMIT ${BATCH}))`,
    [project],
  );
  return count > 0;
}
