import type { Card, Round } from '#contracts/board/v1/card';
import type { Tone } from '../terminal/colour.js';
import { span, when } from '../terminal/time.js';

/** The waiting reasons that no agent, check or clock will clear. */
const UP_TO_A_PERSON = [
  'answer',
  'approval',
  'approver',
  'assignee',
  'brief_limit',
  'budget',
  'deferred',
  'human_review',
  'loop',
  'move_not_allowed',
  'no_checks',
  'person',
  'red',
  'release_person',
  'review_chain',
  'run',
  'stopped',
];

export type Outcome = 'done' | 'needs_person' | 'archived';

export function isOver({ phase }: Round): boolean {
  return ['finished', 'ended', 'failed', 'stopped'].includes(phase);
}

/** How the card has come to rest. There is none while it can go on by itself. */
export function outcomeOf({ archived, closeTime, waiting, round }: Card): Outcome | undefined {
  if (archived) return closeTime ? 'done' : 'archived';
  if (waiting) return UP_TO_A_PERSON.includes(waiting.reason) ? 'needs_person' : undefined;
  return closeTime && (!round || isOver(round)) ? 'done' : undefined;
}

/** What the card is doing, or why it is not moving. */
export function statusOf({ waiting, round, closeTime }: Card): string {
  if (waiting) return waiting.message;
  if (closeTime && (!round || isOver(round))) return `Done (${when(closeTime)}).`;
  if (!round) return '';
  const { number, agent, phase, startTime, endTime } = round;
  const lasting = startTime && !endTime ? ` for ${span(Date.now() - startTime.getTime())}` : '';
  return `Round ${number} by ${agent}: ${phase}${lasting}.`;
}

export function toneOf(card: Card): Tone {
  const outcome = outcomeOf(card);
  if (outcome === 'done') return 'green';
  if (outcome === 'needs_person' && card.waiting?.reason !== 'run') return 'yellow';
  return card.waiting || outcome ? 'dim' : 'cyan';
}
