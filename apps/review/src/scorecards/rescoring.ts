import type { Transaction } from '#database';
import { readRecord } from '../record/card-record.js';
import { type Score, scoreOf } from './score.js';

const COLUMNS: Record<keyof Score, string> = {
  rounds: 'rounds',
  judgedCards: 'judged_cards',
  firstTimePasses: 'first_time_passes',
  rejectionsReceived: 'rejections_received',
  approvalsGiven: 'approvals_given',
  rejectionsGiven: 'rejections_given',
  overturnedApprovals: 'overturned_approvals',
  costUsd: 'cost_usd',
  roundsOfUnknownCost: 'rounds_of_unknown_cost',
};
const TOTALS = Object.keys(COLUMNS) as (keyof Score)[];
const columns = Object.values(COLUMNS);

const ADD = `INSERT INTO scorecards AS card (project, agent, ${columns.join(', ')})
   VALUES ($1, $2, ${columns.map((_, index) => `$${index + 3}`).join(', ')})
   ON CONFLICT (project, agent) DO UPDATE
     SET ${columns.map((name) => `${name} = card.${name} + excluded.${name}`).join(', ')}`;

/**
 * Changes a card's record, and moves the scorecards by the difference that this makes. They are
 * then the sum over all cards in whatever order the facts came, and only one card has been read.
 */
export async function rescoring(
  tx: Transaction,
  { project, card }: { project: string; card: string },
  change: () => Promise<unknown>,
): Promise<void> {
  await tx.lock(`review ${project}`);
  const before = await readRecord(tx, card);
  await change();
  const after = await readRecord(tx, card);

  for (const agent of new Set(after.rounds.map((round) => round.agent))) {
    const [was, is] = [scoreOf(before, agent), scoreOf(after, agent)];
    const differences = TOTALS.map((name) => is[name] - was[name]);
    if (differences.some(Boolean)) await tx.query(ADD, [project, agent, ...differences]);
  }
}
