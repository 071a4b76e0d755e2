import type { Event } from '#contracts/board/v1/event';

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

/** The structured details of a history entry, for the event that it becomes. */
export type EventFacts = { type?: EventType } & Partial<
  Pick<Event, 'fields' | 'question' | 'round' | 'pullRequest' | 'release'>
>;

/** The kinds of history entry, each with the event type of an entry that names none. */
export const TYPE_OF_KIND = {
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
} satisfies Record<string, EventType>;

export type HistoryKind = keyof typeof TYPE_OF_KIND;
