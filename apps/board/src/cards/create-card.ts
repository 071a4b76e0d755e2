import type { CreateCardRequest } from '#contracts/board/v1/card_service';
import { type Assignee, birthColumn, type Column, isInbox, newCourse } from '#workflow';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, isWithinReach } from '../deciding/hand.js';
import { OpenCard } from '../deciding/open-card.js';
import { indexCard } from '../finding/word.index.js';
import { ProjectEntity } from '../projects/project.entity.js';
import { forbidden, overLimit } from '../refusals.js';
import { spendingOf } from '../spending/ledger.js';
import { checkAssignee } from './assignees.service.js';
import type { Base } from './base-branch.js';
import { CardEntity } from './card.entity.js';
import * as fields from './fields.js';
import { checkLinks } from './links.js';
import { rankIn } from './ranks.js';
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
  hand: Hand,
  request: CreateCardRequest,
  { assignee = null, base, plan }: Extras = {},
): Promise<string> {
  const { tx, project } = board;
  const requestId = fields.readRequestId(hand.id, request.requestId);
  const made = requestId && (await tx.findOneBy(CardEntity, { project: project.key, requestId }));
  if (made) return made.key;

  const column = columnFor(board, hand, request, plan);
  const number = ++project.lastCard;
  const now = new Date();
  const suggested = hand.actor.kind !== 'person' && !plan && isInbox(project.workflow, column);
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
    filedFrom: hand.round?.card,
    filedBy: hand.round?.id,
    requestId,
    movedBy: await creditFor(board, hand),
    course: { ...newCourse(column.slug), plan, suggested },
    openQuestions: 0,
    familyRounds: 0,
    spending: spendingOf([]),
    approvals: [],
    receipts: [],
    worktrees: [],
  });
  await checkLinks(tx, card);
  await checkFiling(board, hand, card);
  card.rank = await rankIn(tx, card, column.slug, 'bottom');

  const open = new OpenCard(tx, await board.situations.of(card), { stored: false });
  if (!base) card.baseBranch = open.situation.family.ancestors[0]?.baseBranch ?? null;
  const { express, preApproved, tags } = card;
  checkRights(hand, card, {
    ...(express && { express }),
    ...(preApproved && { preApproved }),
    ...(tags.length > 0 && { tags }),
  });
  const origin = hand.round ? `, from ${hand.round.card}` : '';
  open.record(hand.author, 'created', `Created the card in ${column.name}${origin}.`);
  open.admit(
    { to: column, by: hand.actor, cause: 'hand', overrideWip: request.overrideWip },
    hand.author,
  );
  await board.settle(open);
  await tx.update(ProjectEntity, project.key, { lastCard: number });
  await indexCard(tx, card);
  return card.key;
}

/** What an agent files is the work of whoever asked for that agent's card. */
async function creditFor({ tx }: BoardTransaction, { author, round }: Hand) {
  if (!round) return author.name;
  const { movedBy, requestedBy } = await tx.findOneByOrFail(CardEntity, { key: round.card });
  return movedBy ?? requestedBy;
}

function columnFor(
  { project }: BoardTransaction,
  { actor }: Hand,
  request: CreateCardRequest,
  plan = false,
): Column {
  const birth = birthColumn(project.workflow, actor.kind === 'person' && !plan);
  const column = request.column ? fields.readColumn(project.workflow, request.column) : birth;
  if (column === birth || actor.kind === 'person') return column;
  if (actor.kind === 'key' && actor.startsWork) return column;
  const who = actor.kind === 'key' ? 'A key without the right to start work' : 'An agent';
  throw forbidden(`${who} files cards in ${birth.name}, and cannot name another column.`);
}

async function checkFiling(
  board: BoardTransaction,
  hand: Hand,
  { parent }: CardEntity,
): Promise<void> {
  const { round } = hand;
  if (!round) return;
  const filed = await board.tx.countBy(CardEntity, { filedFrom: round.card, filedBy: round.id });
  if (filed >= MOST_FILED_BY_A_ROUND) {
    throw overLimit(
      `One round files at most ${MOST_FILED_BY_A_ROUND} cards; say in your summary what is left.`,
    );
  }
  await checkParentForRound(board, hand, parent);
}

/** A child holds up its parent, so a round may give one only to its own part of the board. */
export async function checkParentForRound(
  board: BoardTransaction,
  hand: Hand,
  parent: string | null,
) {
  if (!hand.round || !parent || isWithinReach(hand, await board.open(parent))) return;
  if ((await board.open(hand.round.card)).card.parent === parent) return;
  throw forbidden(
    `An agent files cards under its own card, that card's parent or its descendants, not under ${parent}.`,
  );
}
