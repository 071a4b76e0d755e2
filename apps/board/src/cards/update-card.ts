import { isDeepStrictEqual } from 'node:util';
import { Card } from '#contracts/board/v1/card';
import type { UpdateCardRequest } from '#contracts/board/v1/card_service';
import { checkVersion } from '#refusal';
import { afterAssignment, columnHere, isApprover, overWip, wipPlaceFor } from '#workflow';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { maskedFields } from '../requests/input.js';
import { refusalOf } from '../requests/refusals.js';
import type { CardSituation } from '../storage/situation-reader.js';
import { indexCard } from '../storage/word-index.js';
import { changeBase } from './base-branch.js';
import {
  checkWriters,
  FIELDS,
  type FieldValues,
  historyOf,
  type Lookups,
  readFields,
  TASK_FIELDS,
} from './card-fields.js';
import { checkParentForRound } from './create-card.js';
import { checkLinks } from './links.js';

type Update = UpdateCardRequest & { lookups: Lookups };

export const updateCard: Command<Update> = async (board, principal, request) => {
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  checkVersion(request.version, card.version, card.key);
  const { lookups } = request;
  const masked = maskedFields(request.updateMask, FIELDS);
  const context = { ...lookups, workflow: situation.workflow };
  const values = readFields(masked, request.fields ?? Card.create(), context);
  const edited = masked.filter((field) => !isDeepStrictEqual(values[field], card[field]));
  if (edited.length === 0) return;

  const changes: FieldValues = Object.fromEntries(edited.map((field) => [field, values[field]]));
  checkWriters(principal, changes, card);
  if (lookups.base && 'baseBranch' in changes) await changeBase(board, locked, lookups.base);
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
  const text = edited.map((field) => historyOf(field, card)).join(' ');
  locked.record(principal.author, 'edited', text, { message, event: { fields: edited } });
  if ('title' in changes || 'description' in changes) await indexCard(board.tx, card);
  await board.reconcile(locked);
};

/** A new type or parent can give a card in a WIP column a place of its own, as a move into it would. */
function checkWipPlace(situation: CardSituation, { actor }: Principal): void {
  const { wipClass, wipPlace, archived } = situation.card;
  const place = wipPlaceFor(situation);
  if (archived || (place?.class === wipClass && place.key === wipPlace)) return;
  const refusal = overWip(situation, { to: columnHere(situation), by: actor, cause: 'hand' });
  if (refusal) throw refusalOf(refusal);
}

/** A pre-approval covers the task as the approver saw it. Agents are trusted only to refine it. */
function voidsPreApproval({ actor }: Principal, changes: FieldValues): boolean {
  const trusted = actor.kind === 'round' || isApprover(actor);
  return !trusted && TASK_FIELDS.some((field) => field in changes);
}
