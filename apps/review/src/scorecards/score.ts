import { type CardRecord, overturnersOf, worksOf } from '../record/card-record.js';
import type { ScorecardRow } from './scorecard.entity.js';

export type Score = Omit<ScorecardRow, 'project' | 'agent'>;

/** What one card adds to an agent's scorecard. */
export function scoreOf(record: CardRecord, agent: string): Score {
  const rounds = record.rounds.filter((round) => round.agent === agent);
  const overturners = overturnersOf(record);
  const judged = judgedWorks(record).filter(({ work }) => work?.agent === agent);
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
export function judgedWorks(record: CardRecord) {
  const works = worksOf(record);
  const workBefore = (round: number) => works.findLast(({ number }) => number <= round);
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
