import { randomUUID } from 'node:crypto';
import type { Judgement } from '#contracts/board/v1/record';
import { columnHere, pullRequestOf } from '#workflow';
import type { RoundEntity } from '../storage/round.entity.js';
import type { CardSituation } from '../storage/situation-reader.js';

/** Each reviewer's latest verdict, if it was on the card's present work. */
export function currentVerdicts(situation: CardSituation): RoundEntity[] {
  const { rounds } = situation.card;
  const judged = pullRequestOf(situation)?.judgedCommit ?? null;
  const reworked = rounds.findLast(({ kind }) => kind === 'work')?.number ?? 0;
  const onThisWork = rounds.filter(
    ({ verdict, commit, number }) =>
      verdict && commit === judged && (judged !== null || number > reworked),
  );
  return [...new Map(onThisWork.map((round) => [round.agent, round])).values()];
}

export function judgementOf(
  situation: CardSituation,
  person: string,
  verdict: 'approve' | 'reject',
): Judgement {
  const { card, now } = situation;
  const approving = currentVerdicts(situation).filter((round) => round.verdict === 'approve');
  return {
    ...{ id: randomUUID(), project: card.project, card: card.key, person, verdict, time: now },
    commit: pullRequestOf(situation)?.judgedCommit,
    column: columnHere(situation).name,
    afterRound: card.rounds.at(-1)?.number ?? 0,
    approvingRounds: approving.map(({ id }) => id),
  };
}
