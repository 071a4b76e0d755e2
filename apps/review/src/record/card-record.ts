import type { EntityManager } from 'typeorm';
import { selectRows } from '#database';
import { JudgementRow } from './judgement.entity.js';
import { RoundRow } from './round.entity.js';

/** All that has been done and judged on one card, the oldest first. */
export interface CardRecord {
  rounds: RoundRow[];
  judgements: JudgementRow[];
}

export async function readRecord(db: EntityManager, card: string): Promise<CardRecord> {
  const [rounds, judgements] = await Promise.all([
    selectRows(db, RoundRow, 'WHERE card = $1 ORDER BY number', [card]),
    selectRows(db, JudgementRow, 'WHERE card = $1 ORDER BY time', [card]),
  ]);
  return { rounds, judgements };
}

/** The rounds whose results are judged: work rounds, or on a card with none, such as an analysis, its playbooks' read rounds. */
export function worksOf({ rounds }: CardRecord): RoundRow[] {
  const finished = rounds.filter(({ phase }) => phase === 'finished');
  const works = finished.filter(({ kind }) => kind === 'work');
  if (works.length > 0) return works;
  return finished.filter(({ kind, cause }) => kind === 'read' && cause === 'playbook');
}

/** By a review round's id, the person who rejected what it had approved. */
export function overturnersOf({ judgements }: CardRecord): Map<string, string> {
  return new Map(
    judgements
      .filter(({ verdict }) => verdict === 'reject')
      .flatMap(({ approvingRounds, person }) => approvingRounds.map((id) => [id, person] as const))
      .reverse(),
  );
}
