import { HOPS } from '../hops/index.js';
import { type Decision, type Rule, wait } from '../model/decision.js';
import { columnHere, statusOf } from '../model/situation.js';
import { dutiesOf } from '../rounds/duties.js';
import { exceededBriefLimit, loop } from '../rounds/limits.js';
import { boardMove } from './decisions.js';

export const hop: Rule = (situation) => {
  const { workflow, card, facts } = situation;
  if (statusOf(workflow, card) !== 'open' || card.state.plan) return undefined;
  let refused: Decision | undefined;
  for (const each of HOPS) {
    const to = each.route(workflow, columnHere(situation));
    if (!to || !each.applies(situation)) continue;
    if (facts.filerAtWork) {
      return wait('filer', 'It moves on when the round that filed it has ended.');
    }
    if (each.name === 'sendback' && card.state.loop.sendbacks > 0) {
      const limit = exceededBriefLimit(situation, dutiesOf(situation));
      const cause = `The card is still over the brief limit of ${limit} characters`;
      return { kind: 'wait', waiting: loop(cause) };
    }
    const decision = boardMove(situation, to, each.name);
    if (decision.kind !== 'wait' || !decision.tentative) return decision;
    // A card that is too long must not be worked on while a gate keeps it from going back.
    if (each.name === 'sendback') return { ...decision, tentative: false };
    refused ??= decision;
  }
  return refused;
};
