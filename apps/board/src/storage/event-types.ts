import type { Event } from '#contracts/board/v1/event';
import { invalid } from '../requests/refusals.js';
import type { HistoryKind } from './history.entity.js';

export const EVENT_TYPES = {
  'card.created': 'A card was created',
  'card.changed': 'Its fields were changed',
  'card.moved': 'It moved to another column',
  'card.commented': 'It got a comment or a note',
  'card.parked': 'It was parked',
  'card.archived': 'It went to the archive',
  'card.restored': 'It came back from the archive',
  'card.released': 'A release shipped it',
  'card.reverted': 'Its release was reverted',
  'card.activity': 'Anything else in its history, such as Run or Stop',
  'question.asked': 'A question or a request for approval was put to people',
  'question.answered': 'It was answered',
  'round.started': 'An agent began a round',
  'round.ended': 'A round that had begun ended',
  'pull_request.opened': 'A pull request was opened or reopened',
  'pull_request.checked': 'Its checks passed or failed',
  'pull_request.conflicted': 'It came to conflict with its base',
  'pull_request.closed': 'It was closed without a merge',
  'pull_request.merged': 'It merged',
};

export type EventType = keyof typeof EVENT_TYPES;

/** What a line of history says to programs, beyond what its kind and its words say. */
export type EventFacts = { type?: EventType } & Partial<
  Pick<Event, 'fields' | 'question' | 'round' | 'pullRequest' | 'release'>
>;

/** The type of a line that names none. */
export const TYPE_OF_KIND: Record<HistoryKind, EventType> = {
  created: 'card.created',
  edited: 'card.changed',
  moved: 'card.moved',
  comment: 'card.commented',
  note: 'card.commented',
  parked: 'card.parked',
  question: 'question.asked',
  answer: 'question.answered',
  action: 'card.activity',
  round: 'card.activity',
  pull_request: 'card.activity',
};

export function checkTypes(types: string[]): void {
  const unknown = types.find((type) => !Object.hasOwn(EVENT_TYPES, type));
  if (unknown === undefined) return;
  const known = Object.keys(EVENT_TYPES).join(', ');
  throw invalid(`There is no type of event "${unknown.slice(0, 100)}"; choose among: ${known}.`);
}
