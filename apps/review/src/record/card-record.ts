import type { EntityManager } from 'typeorm';
import { selectRows } from '#database';
import { JudgementEntity } from './judgement.entity.js';
import { RoundEntity } from './round.entity.js';

/** A card's rounds and people's judgements of it, the oldest first. */
export interface CardRecord {
  rounds: RoundEntity[];
  judgements: JudgementEntity[];
}

export async function readRecord(db: EntityManager, card: string): Promise<CardRecord> {
  const [rounds, judgements] = await Promise.all([
    selectRows(db, RoundEntity, 'WHERE card = $1 ORDER BY number', [card]),
    selectRows(db, JudgementEntity, 'WHERE card = $1 ORDER BY time', [card]),
  ]);
  return { rounds, judgements };
}

/** The finished work rounds. A card with none, such as an analysis, is judged by its read rounds. */
export function judgeableRounds({ rounds }: CardRecord): RoundEntity[] {
  const finished = rounds.filter(({ phase }) => phase === 'finished');
  const workRounds = finished.filter(({ kind }) => kind === 'work');
  if (workRounds.length > 0) return workRounds;
  return finished.filter(({ kind, cause }) => kind === 'read' && cause === 'playbook');
}

/** Maps a review round's id to the person who rejected the work that it had approved. */
export function overturnersOf({ judgements }: CardRecord): Map<string, string> {
  return new Map(
    judgements
      .filter(({ verdict }) => verdict === 'reject')
      .flatMap(({ approvingRounds, person }) => approvingRounds.map((id) => [id, person] as const))
      .reverse(),
  );
}
