import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { counter, gauge, Readings, type Sample } from '#telemetry/metrics';
import type { PullRequestEntity } from './pull-request.entity.js';

const STATES = ['draft', 'open', 'refused', 'obstructed'];

const live = gauge('pull_requests', 'Pull requests that are neither merged nor closed.', ['state']);
const merges = counter('merges_total', 'Pull requests seen to have merged.', ['kind']);

// Start at zero, because Prometheus sees no increase in a series that begins at one.
for (const kind of ['change', 'revert']) merges.inc({ kind }, 0);

export function countMerge({ isRevert }: PullRequestEntity): void {
  merges.inc({ kind: isRevert ? 'revert' : 'change' });
}

@Injectable()
export class PullRequestMetrics {
  constructor(readings: Readings, database: Database) {
    readings.add('pull_requests', async () => {
      const rows = await database.manager.query<{ state: string; pulls: number }[]>(
        `SELECT CASE WHEN obstacle IS NOT NULL THEN 'obstructed'
                     WHEN refusal IS NOT NULL THEN 'refused' ELSE state END AS state,
                count(*)::int AS pulls
           FROM pull_requests WHERE state IN ('draft', 'open') GROUP BY 1`,
      );
      return STATES.map((state): Sample => [
        live,
        { state },
        rows.find((row) => row.state === state)?.pulls ?? 0,
      ]);
    });
  }
}
