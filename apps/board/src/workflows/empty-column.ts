import { generateNKeysBetween } from 'fractional-indexing';
import type { Author } from '#contracts/board/v1/card';
import { selectRows } from '#database';
import { afterMove, checkGates, has, type Move, overWip } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { moveSentence } from '../reconcile/move-sentence.js';
import { refusalOf } from '../requests/refusals.js';
import { CardEntity } from '../storage/card.entity.js';
import { storedState } from '../storage/json-columns.js';
import { rankIn } from '../storage/ranks.js';
import type { CardSituation } from '../storage/situation-reader.js';

const BATCH = 1000;

const NEXT_CARDS = `WHERE project = $1 AND column_slug = $2 AND NOT archived AND rank >= $3
  ORDER BY rank LIMIT ${BATCH}`;

const MOVE_CARDS = `
  WITH moves AS (
    SELECT * FROM jsonb_to_recordset($1) AS moves (key text, rank text, course jsonb, "overWip" boolean)
  ), moved AS (
    UPDATE cards SET column_slug = $2, drawn_in = $2, rank = moves.rank, course = moves.course,
                     entered_at = $3, version = version + 1
      FROM moves WHERE cards.key = moves.key
  )
  INSERT INTO history (card, author, time, kind, text, move)
  SELECT key, $4::jsonb, $3::timestamptz, 'action', 'Overrode the WIP limit.', NULL FROM moves WHERE "overWip"
  UNION ALL
  SELECT key, $4, $3, 'moved', $5::text, $6::jsonb FROM moves`;

/** Moves every card of a column, one batch for each statement. The cards are decided later. */
export async function emptyColumn(board: BoardTransaction, move: Move, author: Author) {
  const { tx, project, situations } = board;
  const recorded = { from: move.from?.slug, to: move.to.slug, cause: move.cause };
  for (let from = ''; ;) {
    const cards = await selectRows(tx, CardEntity, NEXT_CARDS, [project.key, recorded.from, from]);
    const last = cards.at(-1);
    if (!last) return;
    from = last.rank;
    const ranks = await ranksFor(board, last, move, cards.length);
    const moves = (await situations.ofAll(cards)).map((situation, index) => {
      checkMove(situation, move);
      return {
        key: situation.card.key,
        rank: ranks[index],
        overWip: !!overWip(situation, move),
        course: storedState(afterMove(situation, move)),
      };
    });
    await tx.query(MOVE_CARDS, [
      JSON.stringify(moves),
      move.to.slug,
      new Date(),
      JSON.stringify(author),
      moveSentence(move),
      JSON.stringify(recorded),
    ]);
  }
}

/** Relatives in the same column count as moved, so that the order of the cards decides nothing. */
function checkMove(situation: CardSituation, move: Move): void {
  const { children, dependencies } = situation.family;
  for (const relative of [...children, ...dependencies]) {
    if (relative.column === move.from?.slug) relative.column = move.to.slug;
  }
  const refusal = checkGates(situation, move);
  if (!refusal) return;
  const message = `${situation.card.key} cannot go to ${move.to.name}: ${refusal.message}`;
  throw refusalOf({ ...refusal, message });
}

async function ranksFor({ tx }: BoardTransaction, card: CardEntity, { to }: Move, count: number) {
  return has(to, 'done')
    ? generateNKeysBetween(null, await rankIn(tx, card, to.slug, 'top'), count)
    : generateNKeysBetween(await rankIn(tx, card, to.slug, 'bottom'), null, count);
}
