import type { Card, Round } from '#contracts/board/v1/card';
import type { Tone } from '../terminal/text.js';
import { relativeTime, shortDuration } from '../terminal/time.js';

export type Outcome = 'done' | 'needs_person' | 'archived';

export function isOver({ phase }: Round): boolean {
  return ['finished', 'ended', 'failed', 'stopped'].includes(phase);
}

/** Why the card has stopped moving. Undefined while it can still go on without a person. */
export function outcomeOf(card: Card): Outcome | undefined {
  const { archived, closeTime, waiting, round, needs, leftToPerson } = card;
  if (archived) return closeTime ? 'done' : 'archived';
  // A person is told of a forge's problem or a silent agent, but either may well pass by itself.
  if (leftToPerson || (needs && !['forge', 'silent'].includes(waiting?.reason ?? '')))
    return 'needs_person';
  return !waiting && closeTime && (!round || isOver(round)) ? 'done' : undefined;
}

/** What the card is doing, or why it is not moving. */
export function statusOf({ waiting, round, closeTime }: Card): string {
  if (waiting) return waiting.message;
  if (closeTime && (!round || isOver(round))) return `Done (${relativeTime(closeTime)}).`;
  if (!round) return '';
  const { number, agent, phase, startTime, endTime } = round;
  const lasting =
    startTime && !endTime ? ` for ${shortDuration(Date.now() - startTime.getTime())}` : '';
  return `Round ${number} by ${agent}: ${phase}${lasting}.`;
}

export function toneOf(card: Card): Tone {
  const outcome = outcomeOf(card);
  if (outcome === 'done') return 'green';
  if (card.needs) return 'yellow';
  return card.waiting || outcome ? 'dim' : 'cyan';
}
