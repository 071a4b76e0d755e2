import type { CreateCommentRequest } from '#contracts/board/v1/card_service';
import { afterComment, type CommentEffect, effectOfComment } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { readRequestId, readText } from '../requests/input.js';
import { overLimit } from '../requests/refusals.js';
import { HistoryEntity } from '../storage/history.entity.js';

const MOST_COMMENTS_OF_A_ROUND = 20;

type Commented = { entry: HistoryEntity; effect?: CommentEffect };

export const createComment: Command<CreateCommentRequest, Commented> = async (
  board,
  principal,
  request,
) => {
  const text = readText(request.text, 'A comment', { required: true });
  const requestId = readRequestId(principal.id, request.requestId);
  const made =
    requestId && (await board.tx.findOneBy(HistoryEntity, { card: request.card, requestId }));
  if (made) return { entry: made };

  const locked = await loadCardAs(board, request.card, principal);
  await checkRoundsComments(board, principal, request.card);
  const effect =
    request.note || principal.round
      ? undefined
      : effectOfComment(locked.situation, principal.actor);
  const message = request.note
    ? null
    : locked.setState(afterComment(locked.situation, principal.actor));
  const entry = locked.record(principal.author, request.note ? 'note' : 'comment', text, {
    message,
    requestId,
    round: principal.round?.id,
  });
  await board.reconcile(locked);
  return { entry, effect };
};

async function checkRoundsComments({ tx }: BoardTransaction, { round }: Principal, card: string) {
  const count = round ? await tx.countBy(HistoryEntity, { card, round: round.id }) : 0;
  if (count < MOST_COMMENTS_OF_A_ROUND) return;
  throw overLimit(
    `One round leaves at most ${MOST_COMMENTS_OF_A_ROUND} comments on a card; put the rest in your summary.`,
  );
}
