import type { CreateCardRequest } from '#contracts/board/v1/card_service';
import { type Column, initialColumn, initialState, isInbox } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { LockedCard } from '../reconcile/locked-card.js';
import { type Command, isWithinReach, type Principal } from '../reconcile/principal.js';
import { readColumn, readRequestId } from '../requests/input.js';
import { forbidden, overLimit } from '../requests/refusals.js';
import { CardEntity } from '../storage/card.entity.js';
import { spendingOf } from '../storage/ledger.js';
import { ProjectEntity } from '../storage/project.entity.js';
import { rankIn } from '../storage/ranks.js';
import { indexCard } from '../storage/word-index.js';
import { checkWriters, FIELDS, type Lookups, readFields } from './card-fields.js';
import { checkLinks } from './links.js';

const MOST_FILED_BY_A_ROUND = 50;

interface Create extends CreateCardRequest {
  lookups?: Lookups;
  /** The card holds a goal for the planner. */
  plan?: boolean;
}

/**
 * Returns the new card's key. For idempotency, a repeated request id returns the earlier card's.
 */
export const createCard: Command<Create, string> = async (board, principal, request) => {
  const { plan, lookups } = request;
  const { tx, project } = board;
  const requestId = readRequestId(principal.id, request.requestId);
  const made = requestId && (await tx.findOneBy(CardEntity, { project: project.key, requestId }));
  if (made) return made.key;

  const column = columnFor(board, principal, request);
  const number = ++project.lastCard;
  const now = new Date();
  const suggested = principal.actor.kind !== 'person' && !plan && isInbox(project.workflow, column);
  const values = readFields(FIELDS, request, { ...lookups, workflow: project.workflow });
  const card = tx.create(CardEntity, {
    ...values,
    key: `${project.key}-${number}`,
    project: project.key,
    number,
    column: column.slug,
    archived: false,
    version: 1,
    createdAt: now,
    enteredAt: now,
    filedFrom: principal.round?.card,
    filedBy: principal.round?.id,
    requestId,
    movedBy: await creditFor(board, principal),
    state: { ...initialState(column.slug), plan, suggested },
    openQuestions: 0,
    familyRounds: 0,
    spending: spendingOf([]),
    approvals: [],
    receipts: [],
    worktrees: [],
  });
  await checkLinks(tx, card);
  await checkFilingLimit(board, principal);
  await checkParentForRound(board, principal, card.parent);
  card.rank = await rankIn(tx, card, column.slug, 'bottom');

  const locked = new LockedCard(tx, await board.situations.of(card), { stored: false });
  if (!lookups?.base) card.baseBranch = locked.situation.family.ancestors[0]?.baseBranch ?? null;
  // Leaving a field empty takes no right to write it.
  const set = Object.entries(values).filter(([, value]) => [value].flat().some(Boolean));
  checkWriters(principal, Object.fromEntries(set));
  const origin = principal.round ? `, from ${principal.round.card}` : '';
  locked.record(principal.author, 'created', `Created the card in ${column.name}${origin}.`);
  locked.checkMove(
    { to: column, by: principal.actor, cause: 'hand', overrideWip: request.overrideWip },
    principal.author,
  );
  await board.reconcile(locked);
  await tx.update(ProjectEntity, project.key, { lastCard: number });
  await indexCard(tx, card);
  return card.key;
};

/** A card that an agent files is credited to whoever requested that agent's card. */
async function creditFor({ tx }: BoardTransaction, { author, round }: Principal) {
  if (!round) return author.name;
  const { movedBy, requestedBy } = await tx.findOneByOrFail(CardEntity, { key: round.card });
  return movedBy ?? requestedBy;
}

function columnFor({ project }: BoardTransaction, { actor }: Principal, request: Create): Column {
  const initial = initialColumn(project.workflow, actor.kind === 'person' && !request.plan);
  const column = request.column ? readColumn(project.workflow, request.column) : initial;
  if (column === initial || actor.kind === 'person') return column;
  if (actor.kind === 'key' && actor.startsWork) return column;
  const who = actor.kind === 'key' ? 'A key without the right to start work' : 'An agent';
  throw forbidden(`${who} files cards in ${initial.name}, and cannot name another column.`);
}

async function checkFilingLimit(board: BoardTransaction, { round }: Principal): Promise<void> {
  if (!round) return;
  const filed = await board.tx.countBy(CardEntity, { filedFrom: round.card, filedBy: round.id });
  if (filed >= MOST_FILED_BY_A_ROUND) {
    throw overLimit(
      `One round files at most ${MOST_FILED_BY_A_ROUND} cards; say in your summary what is left.`,
    );
  }
}

/** A child holds up its parent, so a round may add one only near its own card. */
export async function checkParentForRound(
  board: BoardTransaction,
  principal: Principal,
  parent: string | null,
) {
  if (!principal.round || !parent || isWithinReach(principal, await board.load(parent))) return;
  if ((await board.load(principal.round.card)).card.parent === parent) return;
  throw forbidden(
    `An agent files cards under its own card, that card's parent or its descendants, not under ${parent}.`,
  );
}
