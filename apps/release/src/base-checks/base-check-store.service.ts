import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { Outbox, topics } from '#bus';
import { Database, queryPrepared, selectRows, type Transaction } from '#database';
import { CheckEntity, type CheckRun, UNDER_WAY } from '../checks/check.entity.js';
import { BaseCheckEntity, baseKeyOf, OWNER } from './base-check.entity.js';

const KEPT_DAYS = 30;

/** Writes the checks of base commits, each time with the project's set of wanted jobs. */
@Injectable()
export class BaseCheckStore {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  /** Returns a commit's checks, the latest first. */
  of(project: string, commit: string): Promise<BaseCheckEntity[]> {
    const rest = 'WHERE project = $1 AND commit = $2 ORDER BY ordinal DESC';
    return selectRows(this.database.manager, BaseCheckEntity, rest, [project, commit]);
  }

  /** Returns the cards' checks of this commit, and of the head that merged as it. Latest first. */
  ofCardsAt(project: string, commit: string): Promise<CheckEntity[]> {
    const rest = `WHERE project = $1 AND state IN ('passed', 'failed') AND commit = ANY($2::text ||
      ARRAY(SELECT head FROM pull_requests WHERE project = $1 AND merged_commit = $2))
      ORDER BY end_time DESC`;
    return selectRows(this.database.manager, CheckEntity, rest, [project, commit]);
  }

  add(check: BaseCheckEntity): Promise<void> {
    return this.database.transaction((tx) =>
      this.change(tx, check.project, async () => {
        await tx.insert(BaseCheckEntity, check);
        await tx.query(
          `DELETE FROM base_checks WHERE project = $1 AND end_time < now() - $2 * interval '1 day'`,
          [check.project, KEPT_DAYS],
        );
      }),
    );
  }

  /** Updates only a check that is under way, so a withdrawn one gets no result. */
  update(tx: Transaction, project: string, ids: string[], fields: Partial<CheckRun>) {
    const underWay = { id: Any(ids), state: Any(UNDER_WAY) };
    return this.change(tx, project, () => tx.update(BaseCheckEntity, underWay, fields));
  }

  async withdrawAllBut(project: string, wanted: string[]): Promise<void> {
    const others = await queryPrepared<{ id: string }>(
      this.database.manager,
      'SELECT id FROM base_checks WHERE project = $1 AND state = ANY($2) AND id <> ALL($3)',
      [project, UNDER_WAY, wanted],
    );
    if (others.length === 0) return;
    const ids = others.map(({ id }) => id);
    const withdrawn = { state: 'cancelled', endTime: new Date() } as const;
    await this.database.transaction((tx) => this.update(tx, project, ids, withdrawn));
  }

  private async change(tx: Transaction, project: string, write: () => Promise<unknown>) {
    await tx.lock(`base checks of ${project}`);
    await write();
    const checks = await tx.findBy(BaseCheckEntity, { project, state: Any(UNDER_WAY) });
    const jobs = checks.map(({ job }) => job);
    const wanted = { owner: OWNER, project, card: baseKeyOf(project), jobs };
    this.outbox.put(tx, topics.wantedJobs, wanted, { live: jobs.length > 0 });
  }
}
