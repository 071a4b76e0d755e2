import { type Rule, wait } from '../model/decision.js';
import { columnHere, statusOf } from '../model/situation.js';

/** Nothing happens to a card that is archived, deferred, parked by a person or stopped. */
export const halted: Rule = (situation) => {
  const { workflow, card } = situation;
  if (card.archived) return { kind: 'rest' };
  if (statusOf(workflow, card) === 'deferred') {
    const { name } = columnHere(situation);
    return wait('deferred', `Shelved in ${name} until a person brings it back.`);
  }
  if (card.state.parkingNote !== undefined) {
    const why = card.state.parkingNote && ` (${card.state.parkingNote})`;
    return wait('person', `Parked by hand${why}; a person can move it or press Run.`, 'person');
  }
  if (card.state.stopped) return wait('stopped', 'Stopped; press Run or move the card to go on.');
  return undefined;
};
