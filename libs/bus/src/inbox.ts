import pLimit, { type LimitFunction } from 'p-limit';
import { type Database, queryPrepared, type Transaction } from '#database';
import { type Delivery, InboxGroups } from './inbox-groups.js';
import { subjectOf } from './removed-projects.js';
import type { Snapshot } from './topics.js';

/** The limit is per topic, so that a backlog of events leaves connections for calls. */
const TRANSACTIONS_AT_ONCE = 3;

/**
 * Records the new versions, and returns those that are higher than the stored ones. Rows are locked
 * in the order of their keys, so that two replicas cannot deadlock. A removed project's events are
 * left out, so they are skipped like old ones.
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

/**
 * Makes consumers idempotent: it remembers the highest version of each topic and key, so repeats
 * and any order are harmless.
 */
export class Inbox {
  private readonly limits = new Map<string, LimitFunction>();
  private readonly groups = new InboxGroups((deliveries) => this.applyAll(deliveries));

  constructor(private readonly database: Database) {}

  /** Does the work in a transaction, unless this snapshot or a later one has been applied. */
  apply(event: Snapshot, work: Delivery['work']): Promise<void> {
    return this.applyAll([{ ...event, work }]);
  }

  /**
   * Like `apply`, but in a backlog a project's events share a transaction. Their locks are then
   * taken in any order. To avoid deadlocks the work must lock the project first, or nobody else may
   * wait for several of those locks.
   */
  applyGrouped(event: Snapshot<{ project: string }>, work: Delivery['work']): Promise<void> {
    return this.groups.join(`${event.topic} ${event.message.project}`, { ...event, work });
  }

  private applyAll(deliveries: Delivery[]): Promise<void> {
    const [{ topic }] = deliveries as [Delivery];
    const limit = this.limits.get(topic) ?? pLimit(TRANSACTIONS_AT_ONCE);
    this.limits.set(topic, limit);
    return limit(() => this.database.transaction((tx) => applyNewer(tx, topic, deliveries)));
  }
}

async function applyNewer(tx: Transaction, topic: string, deliveries: Delivery[]): Promise<void> {
  const subjects = deliveries.map(subjectOf);
  const advanced = await queryPrepared<{ key: string; version: string }>(tx, ADVANCE, [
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
