import pLimit, { type LimitFunction } from 'p-limit';
import type { Database, Transaction } from '#database';
import { type Delivery, Groups } from './inbox.groups.js';
import { subjectOf } from './removed-projects.js';
import type { Snapshot } from './topics.js';

/** For each topic. A backlog of events must leave connections for calls. */
const TRANSACTIONS_AT_ONCE = 3;

/**
 * In the order of the keys, so that two replicas cannot wait for each other. A removed project's
 * events are left out, so they pass for old ones.
 */
const ADVANCE = `INSERT INTO inbox (topic, key, version)
   SELECT $1, key, max(version)
     FROM unnest($2::text[], $3::bigint[], $4::text[], $5::bigint[], $6::bigint[])
       AS seen (key, version, project, project_version, card)
    WHERE NOT EXISTS (
      SELECT FROM removed_project removed WHERE removed.key = project
         AND (project_version BETWEEN 1 AND removed.version OR card BETWEEN 1 AND last_card))
    GROUP BY key ORDER BY key
   ON CONFLICT (topic, key) DO UPDATE SET version = excluded.version
     WHERE inbox.version < excluded.version
   RETURNING key, version`;

/** Remembers the highest version seen of each thing, which makes repeats and any order harmless. */
export class Inbox {
  private readonly turns = new Map<string, LimitFunction>();
  private readonly groups = new Groups((deliveries) => this.applyAll(deliveries));

  constructor(private readonly database: Database) {}

  /** Does the work in a transaction, unless this snapshot or a later one has been applied. */
  apply(event: Snapshot, work: Delivery['work']): Promise<void> {
    return this.applyAll([{ ...event, work }]);
  }

  /**
   * As `apply`, but in a backlog a project's events share a transaction. The work's locks then come
   * in any order, so it must lock the project first, or nobody else may wait for several of them.
   */
  applyGrouped(event: Snapshot<{ project: string }>, work: Delivery['work']): Promise<void> {
    return this.groups.join(`${event.topic} ${event.message.project}`, { ...event, work });
  }

  private applyAll(deliveries: Delivery[]): Promise<void> {
    const [{ topic }] = deliveries as [Delivery];
    const turn = this.turns.get(topic) ?? pLimit(TRANSACTIONS_AT_ONCE);
    this.turns.set(topic, turn);
    return turn(() => this.database.transaction((tx) => applyNewer(tx, topic, deliveries)));
  }
}

async function applyNewer(tx: Transaction, topic: string, deliveries: Delivery[]): Promise<void> {
  const subjects = deliveries.map(subjectOf);
  const advanced = await tx.query<{ key: string; version: string }[]>(ADVANCE, [
    topic,
    deliveries.map(({ key }) => key),
    deliveries.map(({ version }) => version),
    ...(['project', 'version', 'card'] as const).map((field) =>
      subjects.map((each) => each[field]),
    ),
  ]);
  const due = new Map(advanced.map(({ key, version }) => [key, version]));
  for (const { key, version, work } of deliveries) {
    if (due.get(key) !== version) continue;
    due.delete(key);
    await work(tx);
  }
}
