import { Any, type EntityManager } from 'typeorm';
import type { PassRate } from '#contracts/review/v1/scorecard';
import type { CardRecord } from '../record/card-record.js';
import { JudgementEntity } from '../record/judgement.entity.js';
import { RoundEntity } from '../record/round.entity.js';
import { verdictsOnWork } from '../record/score.js';

/** A card counts for an agent from the first verdict on its work there, so in one period only. */
export async function passRatesSince(db: EntityManager, project: string, since: Date) {
  const rates = new Map<string, PassRate>();
  for (const record of await recordsJudgedSince(db, project, since)) {
    const verdicts = verdictsOnWork(record);
    for (const agent of new Set(verdicts.flatMap(({ work }) => work?.agent ?? []))) {
      const own = verdicts.filter(({ work }) => work?.agent === agent);
      if (own.some(({ time }) => time && time < since)) continue;
      const rate = rates.get(agent) ?? { agent, judgedCards: 0, firstTimePasses: 0 };
      rates.set(agent, rate);
      rate.judgedCards += 1;
      if (own.every(({ verdict }) => verdict !== 'reject')) rate.firstTimePasses += 1;
    }
  }
  return [...rates.values()].sort((one, other) => one.agent.localeCompare(other.agent));
}

async function recordsJudgedSince(db: EntityManager, project: string, since: Date) {
  const judged = await db.query<{ card: string }[]>(
    `SELECT card FROM rounds
      WHERE split_part(card, '-', 1) = $1 AND end_time >= $2 AND verdict IS NOT NULL
     UNION SELECT card FROM judgements WHERE split_part(card, '-', 1) = $1 AND time >= $2`,
    [project, since],
  );
  const records = new Map<string, CardRecord>(
    judged.map(({ card }) => [card, { rounds: [], judgements: [] }]),
  );
  const where = { card: Any([...records.keys()]) };
  for (const round of await db.find(RoundEntity, { where, order: { number: 'ASC' } }))
    records.get(round.card)?.rounds.push(round);
  for (const judgement of await db.find(JudgementEntity, { where, order: { time: 'ASC' } }))
    records.get(judgement.card)?.judgements.push(judgement);
  return records.values();
}
