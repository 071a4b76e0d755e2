import type { CreateCardRequest } from '#contracts/board/v1/card_service';
import { type Assignee, type Column, initialColumn, initialState, isInbox } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { LockedCard } from '../reconcile/locked-card.js';
import { isWithinReach, type Principal } from '../reconcile/principal.js';
import * as fields from '../requests/input.js';
import { forbidden, overLimit } from '../requests/refusals.js';
import { CardEntity } from '../storage/card.entity.js';
import { spendingOf } from '../storage/ledger.js';
import { ProjectEntity } from '../storage/project.entity.js';
import { rankIn } from '../storage/ranks.js';
import { indexCard } from '../storage/word-index.js';
import { checkAssignee } from './assignees.service.js';
import type { Base } from './base-branch.js';
import { checkLinks } from './links.js';
import { checkRights } from './rights.js';

const MOST_FILED_BY_A_ROUND = 50;

interface Extras {
  assignee?: Assignee | null;
  /** Unset, the card has its parent's. */
  base?: Base;
  /** The card holds a goal for the planner. */
  plan?: boolean;
}

/** Returns the new card's key, or that of the card which this request made before. */
export async function createCard(
  board: BoardTransaction,
  principal: Principal,
  request: CreateCardRequest,
  { assignee = null, base, plan }: Extras = {},
): Promise<string> {
  const { tx, project } = board;
  const requestId = fields.readRequestId(principal.id, request.requestId);
  const made = requestId && (await tx.findOneBy(CardEntity, { project: project.key, requestId }));
  if (made) return made.key;

  const column = columnFor(board, principal, request, plan);
  const number = ++project.lastCard;
  const now = new Date();
  const suggested = principal.actor.kind !== 'person' && !plan && isInbox(project.workflow, column);
  const card = tx.create(CardEntity, {
    key: `${project.key}-${number}`,
    project: project.key,
    number,
    title: fields.readTitle(request.title),
    description: fields.readText(request.description, 'A description'),
    criteria: fields.readList(request.criteria, 'criteria'),
    type: fields.readType(request.type),
    priority: fields.readPriority(request.priority),
    assignee: checkAssignee(project.workflow, assignee),
    parent: request.parent?.toUpperCase() || null,
    dependencies: fields.readList(
      request.dependencies.map((key) => key.toUpperCase()),
      'dependencies',
    ),
    tags: fields.readTags(request.tags),
    express: request.express,
    preApproved: request.preApproved,
    baseBranch: base?.named ?? null,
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
  await checkFiling(board, principal, card);
  card.rank = await rankIn(tx, card, column.slug, 'bottom');

  const locked = new LockedCard(tx, await board.situations.of(card), { stored: false });
  if (!base) card.baseBranch = locked.situation.family.ancestors[0]?.baseBranch ?? null;
  const { express, preApproved, tags } = card;
  checkRights(principal, card, {
    ...(express && { express }),
    ...(preApproved && { preApproved }),
    ...(tags.length > 0 && { tags }),
  });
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
}

/** What an agent files is the work of whoever asked for that agent's card. */
async function creditFor({ tx }: BoardTransaction, { author, round }: Principal) {
  if (!round) return author.name;
  const { movedBy, requestedBy } = await tx.findOneByOrFail(CardEntity, { key: round.card });
  return movedBy ?? requestedBy;
}

function columnFor(
  { project }: BoardTransaction,
  { actor }: Principal,
  request: CreateCardRequest,
  plan = false,
): Column {
  const initial = initialColumn(project.workflow, actor.kind === 'person' && !plan);
  const column = request.column ? fields.readColumn(project.workflow, request.column) : initial;
  if (column === initial || actor.kind === 'person') return column;
  if (actor.kind === 'key' && actor.startsWork) return column;
  const who = actor.kind === 'key' ? 'A key without the right to start work' : 'An agent';
  throw forbidden(`${who} files cards in ${initial.name}, and cannot name another column.`);
}

async function checkFiling(
  board: BoardTransaction,
  principal: Principal,
  { parent }: CardEntity,
): Promise<void> {
  const { round } = principal;
  if (!round) return;
  const filed = await board.tx.countBy(CardEntity, { filedFrom: round.card, filedBy: round.id });
  if (filed >= MOST_FILED_BY_A_ROUND) {
    throw overLimit(
      `One round files at most ${MOST_FILED_BY_A_ROUND} cards; say in your summary what is left.`,
    );
  }
  await checkParentForRound(board, principal, parent);
}

/** A child holds up its parent, so a round may give one only to its own part of the board. */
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
