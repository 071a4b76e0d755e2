import { queryPrepared, type Transaction } from '#database';
import { type CardRecord, judgeableRounds, overturnersOf, readRecord } from './card-record.js';

const COLUMNS = {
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
export type Score = Record<keyof typeof COLUMNS, number>;
const TOTALS = Object.keys(COLUMNS) as (keyof Score)[];
const columns = Object.values(COLUMNS);

const ADD = `INSERT INTO scorecards AS card (project, agent, ${columns.join(', ')})
   VALUES ($1, $2, ${columns.map((_, index) => `$${index + 3}`).join(', ')})
   ON CONFLICT (project, agent) DO UPDATE
     SET ${columns.map((name) => `${name} = card.${name} + excluded.${name}`).join(', ')}`;

/** What one card adds to an agent's scorecard. */
function scoreOf(record: CardRecord, agent: string): Score {
  const rounds = record.rounds.filter((round) => round.agent === agent);
  const overturners = overturnersOf(record);
  const judged = verdictsOnWork(record).filter(({ work }) => work?.agent === agent);
  const rejected = new Set(
    judged.flatMap(({ work, verdict }) => (verdict === 'reject' ? work : [])),
  );
  return {
    rounds: rounds.length,
    judgedCards: Number(judged.length > 0),
    firstTimePasses: Number(judged.length > 0 && rejected.size === 0),
    rejectionsReceived: rejected.size,
    approvalsGiven: rounds.filter(({ verdict }) => verdict === 'approve').length,
    rejectionsGiven: rounds.filter(({ verdict }) => verdict === 'reject').length,
    overturnedApprovals: rounds.filter(({ id }) => overturners.has(id)).length,
    costUsd: rounds.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0),
    roundsOfUnknownCost: rounds.filter(({ costUsd }) => costUsd === null).length,
  };
}

/** Each verdict of a reviewer or a person, with the round whose result it was about. */
export function verdictsOnWork(record: CardRecord) {
  const workRounds = judgeableRounds(record);
  const workBefore = (round: number) => workRounds.findLast(({ number }) => number <= round);
  return [
    ...record.rounds.flatMap(({ verdict, number, endTime }) =>
      verdict ? { verdict, time: endTime, work: workBefore(number) } : [],
    ),
    ...record.judgements.map(({ verdict, time, afterRound }) => ({
      verdict,
      time,
      work: workBefore(afterRound),
    })),
  ];
}

/**
 * Changes a card's record, and adds the difference in its score to the scorecards. They then equal
 * the sum over all cards in whatever order the events arrived, and only one card has been read.
 */
export async function withScoreUpdate(
  tx: Transaction,
  { project, card }: { project: string; card: string },
  change: () => Promise<unknown>,
): Promise<void> {
  const [, before] = await Promise.all([tx.lock(`review ${project}`), readRecord(tx, card)]);
  await change();
  const after = await readRecord(tx, card);

  for (const agent of new Set(after.rounds.map((round) => round.agent))) {
    const [was, is] = [scoreOf(before, agent), scoreOf(after, agent)];
    const differences = TOTALS.map((name) => is[name] - was[name]);
    if (differences.some(Boolean)) await queryPrepared(tx, ADD, [project, agent, ...differences]);
  }
}
