import type { Transaction } from '#database';
import { readRecord } from '../record/card-record.js';
import { type Score, scoreOf } from './score.js';
import { ScorecardRow } from './scorecard.entity.js';

/**
 * Changes a card's record, and moves the scorecards by the difference that this makes. They are
 * then the sum over all cards in whatever order the facts came, and only one card has been read.
 */
export async function rescoring(
  tx: Transaction,
  { project, card }: { project: string; card: string },
  change: () => Promise<unknown>,
): Promise<void> {
  await tx.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`review ${card}`]);
  const before = await readRecord(tx, card);
  await change();
  const after = await readRecord(tx, card);

  // In one order, so that two cards' transactions never wait for each other's rows.
  for (const agent of new Set(after.rounds.map((round) => round.agent).sort())) {
    const [was, is] = [scoreOf(before, agent), scoreOf(after, agent)];
    const changed = (Object.keys(is) as (keyof Score)[]).filter((name) => is[name] !== was[name]);
    if (changed.length === 0) continue;
    await tx.query(
      'INSERT INTO scorecards (project, agent) VALUES ($1, $2) ON CONFLICT DO NOTHING',
      [project, agent],
    );
    for (const name of changed) {
      await tx.increment(ScorecardRow, { project, agent }, name, is[name] - was[name]);
    }
  }
}
