import { isDeepStrictEqual } from 'node:util';
import { Card } from '#contracts/board/v1/card';
import type { UpdateCardRequest } from '#contracts/board/v1/card_service';
import { snakeCase } from '#names';
import { checkVersion } from '#refusal';
import {
  afterAssignment,
  type Assignee,
  columnHere,
  overWip,
  wipPlaceFor,
  type Workflow,
} from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { loadCardAs, type Principal } from '../reconcile/principal.js';
import * as fields from '../requests/input.js';
import { invalid, refusalOf } from '../requests/refusals.js';
import type { CardSituation } from '../storage/situation-reader.js';
import { indexCard } from '../storage/word-index.js';
import { checkAssignee } from './assignees.service.js';
import { type Base, changeBase } from './base-branch.js';
import { checkParentForRound } from './create-card.js';
import { checkLinks } from './links.js';
import { checkRights, type Editable, voidsPreApproval } from './rights.js';

type Readers = { [Field in keyof Editable]: () => Editable[Field] };

/** The fields about which other services were asked, before the project was locked. */
interface Resolved {
  assignee: Assignee | null;
  base?: Base;
}

function readersOf(given: Card, workflow: Workflow, { assignee, base }: Resolved): Readers {
  return {
    title: () => fields.readTitle(given.title),
    description: () => fields.readText(given.description, 'A description'),
    criteria: () => fields.readList(given.criteria, 'criteria'),
    type: () => fields.readType(given.type),
    priority: () => fields.readPriority(given.priority),
    assignee: () => checkAssignee(workflow, assignee),
    parent: () => given.parent?.toUpperCase() || null,
    dependencies: () =>
      fields.readList(
        given.dependencies.map((key) => key.toUpperCase()),
        'dependencies',
      ),
    tags: () => fields.readTags(given.tags),
    express: () => given.express,
    preApproved: () => given.preApproved,
    baseBranch: () => base?.named ?? null,
  };
}

/** The fields that a mask names, which it does in snake case. */
export function maskedFields<Field extends string>(
  mask: string[] | undefined,
  known: Field[],
): Field[] {
  if (!mask?.length)
    throw invalid(
      `Name the fields to change in the update mask: ${known.map(snakeCase).join(', ')}.`,
    );
  const paths = mask.map((path) =>
    fields.readChoice(snakeCase(path), 'field', known.map(snakeCase)),
  );
  return known.filter((field) => paths.includes(snakeCase(field)));
}

export async function updateCard(
  board: BoardTransaction,
  principal: Principal,
  request: UpdateCardRequest,
  resolved: Resolved,
): Promise<void> {
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  checkVersion(request.version, card.version, card.key);
  const readers = readersOf(request.fields ?? Card.create(), situation.workflow, resolved);
  const changed = maskedFields(request.updateMask, Object.keys(readers) as (keyof Editable)[])
    .map((field) => [field, readers[field]()] as const)
    .filter(([field, value]) => !isDeepStrictEqual(value, card[field]));
  if (changed.length === 0) return;
  const edited = changed.map(([field]) => field);

  const changes: Partial<Editable> = Object.fromEntries(changed);
  checkRights(principal, card, changes);
  if (resolved.base && 'baseBranch' in changes) await changeBase(board, locked, resolved.base);
  Object.assign(card, changes, { version: card.version + 1 });
  if (card.preApproved && voidsPreApproval(principal, changes)) {
    card.preApproved = false;
    edited.push('preApproved');
  }
  if ('parent' in changes || 'dependencies' in changes) {
    await checkLinks(board.tx, card);
    await checkParentForRound(board, principal, changes.parent ?? null);
    await locked.reloadFamily(board.situations);
  }
  checkWipPlace(situation, principal);
  const message =
    'assignee' in changes ? locked.setState(afterAssignment(situation, principal.actor)) : null;
  locked.record(
    principal.author,
    'edited',
    edited.map((field) => sentenceFor(field, card)).join(' '),
    {
      message,
      event: { fields: edited },
    },
  );
  if ('title' in changes || 'description' in changes) await indexCard(board.tx, card);
  await board.reconcile(locked);
}

/** A new type or parent can give a card in a WIP column a place of its own, as a move into it would. */
function checkWipPlace(situation: CardSituation, { actor }: Principal): void {
  const { wipClass, wipPlace, archived } = situation.card;
  const place = wipPlaceFor(situation);
  if (archived || (place?.class === wipClass && place.key === wipPlace)) return;
  const refusal = overWip(situation, { to: columnHere(situation), by: actor, cause: 'hand' });
  if (refusal) throw refusalOf(refusal);
}

function sentenceFor(field: keyof Editable, card: Editable): string {
  const { assignee } = card;
  switch (field) {
    case 'description':
    case 'criteria':
    case 'title':
      return `Changed the ${field}.`;
    case 'assignee':
      if (!assignee) return 'Removed the assignee.';
      return `Assigned the card to ${'agent' in assignee ? assignee.agent : assignee.name}.`;
    case 'baseBranch':
      return `Set the base branch to ${card.baseBranch ?? "the project's"}.`;
    case 'express':
    case 'preApproved':
      return `${card[field] ? 'Set' : 'Cleared'} the mark ${field === 'express' ? field : 'pre-approved'}.`;
    default:
      return `Set the ${field} to ${[card[field] ?? []].flat().join(', ') || 'none'}.`;
  }
}
