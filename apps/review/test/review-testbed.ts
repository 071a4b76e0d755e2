import { topics } from '#bus';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import { noSuchCard } from '#service';
import { openTestbed } from '#testing';
import { start } from '../src/main.js';

export const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)];
export const MISSING = 'C-404';

/** The review service, with the board played by the test. */
export async function openReviewTestbed() {
  const testbed = await openTestbed();
  const board = { getCharge: undefined, requestChanges: undefined };
  const getCard = ({ card }) => {
    if (card === MISSING) throw noSuchCard(card);
    return { key: card };
  };
  await testbed.fake(
    [CardServiceDefinition, { getCard }],
    [RoundServiceDefinition, { getCharge: () => board.getCharge() }],
    [WorkServiceDefinition, { requestChanges: (request) => board.requestChanges(request) }],
  );
  await testbed.start(start);
  const about = (card) => ({ project: card.split('-')[0], card, column: 'Code Review' });

  return {
    ...testbed,
    board,
    /** A round's id is its card and its number, as in "C-1/2". */
    round(card, number, more) {
      const round = { id: `${card}/${number}`, number, phase: 'finished', cause: 'playbook' };
      return testbed.publish(topics.round, { ...about(card), round: { ...round, ...more } });
    },
    judgement(card, id, more) {
      return testbed.publish(topics.judgement, {
        ...about(card),
        id,
        person: 'member',
        time: new Date(),
        ...more,
      });
    },
  };
}
