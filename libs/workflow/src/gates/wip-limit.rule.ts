import { countsWip } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { listOf } from '../model/sentences.js';
import type { Situation } from '../model/situation.js';
import { wipPlaceFor } from '../model/wip.js';

export function wipLimit(situation: Situation, move: Move): Waiting | undefined {
  return move.overrideWip && move.by.kind === 'person' ? undefined : overWip(situation, move);
}

export const isWipRefusal = ({ reason }: Waiting) => reason.startsWith('wip_');

/** Whether the move would exceed a limit, whoever may override it. */
export function overWip(situation: Situation, { from, to, by }: Move): Waiting | undefined {
  const place = wipPlaceFor(situation);
  if (!place || !countsWip(to) || countsWip(from)) return undefined;
  const limit = situation.workflow.wip[place.class];
  const taken = situation.facts.wipPlaces[place.class];
  if (limit === undefined || taken.length < limit || taken.includes(place.key)) return undefined;
  const what = place.class === 'epics' ? 'epics' : 'stories and bugs';
  // The board's own wait is stored, so it names no cards: they could move on before it is read.
  const who = by.kind === 'board' ? 'one of them' : listOf(taken, 'or');
  return {
    reason: `wip_${place.class}`,
    message: `The WIP limit of ${limit} for ${what} is reached; ${who} must move on, or a person can override it.`,
  };
}
