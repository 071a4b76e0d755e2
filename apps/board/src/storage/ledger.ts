import type { EntityManager } from 'typeorm';
import type { Spending } from '#contracts/board/v1/card';
import { queryPrepared, type Transaction } from '#database';
import { spentBy } from '#workflow';
import type { RoundEntity } from './round.entity.js';

const ADD_TO_LEDGER = `INSERT INTO spending VALUES ($1, $2, $3, $4, $5, $6)
   ON CONFLICT (project, day) DO UPDATE SET
     tokens = spending.tokens + $3, cost_usd = spending.cost_usd + $4,
     rounds = spending.rounds + $5, rounds_of_unknown_cost = spending.rounds_of_unknown_cost + $6`;

/** A round is counted once it has run and ended. Before that, its cost may still be reported. */
export function spendingOf(rounds: RoundEntity[]): Spending {
  const ended = rounds.filter(({ settled, startedAt }) => settled && startedAt);
  return {
    ...spentBy(rounds),
    rounds: ended.length,
    roundsOfUnknownCost: ended.filter(({ usage }) => usage?.costUsd === undefined).length,
  };
}

/** Adds the change in a card's spending to the project's total for today. */
export async function addToLedger(
  tx: Transaction,
  project: string,
  before: Spending,
  after: Spending,
) {
  const fields = ['tokens', 'costUsd', 'rounds', 'roundsOfUnknownCost'] as const;
  const more = fields.map((field) => after[field] - before[field]);
  if (!more.some(Boolean)) return;
  await queryPrepared(tx, ADD_TO_LEDGER, [project, dayOf(new Date()), ...more]);
}

export async function spendingSince(
  db: EntityManager,
  project: string,
  since: Date,
): Promise<Spending> {
  const [spending] = await db.query<[Spending]>(
    `SELECT coalesce(sum(tokens), 0) AS tokens, coalesce(sum(cost_usd), 0)::float8 AS "costUsd",
            coalesce(sum(rounds), 0)::integer AS rounds,
            coalesce(sum(rounds_of_unknown_cost), 0)::integer AS "roundsOfUnknownCost"
       FROM spending WHERE project = $1 AND day >= $2`,
    [project, dayOf(since)],
  );
  return spending;
}

const dayOf = (time: Date) => time.toISOString().slice(0, 10);
