import { HOPS } from '../hops/index.js';
import type { Decision, Rule } from '../model/decision.js';
import { columnHere, statusOf } from '../model/situation.js';
import { exceededBriefLimit } from '../rounds/brief-limit.js';
import { dutiesOf } from '../rounds/duties.js';
import { loop } from '../rounds/limits.js';
import { boardMove } from './board-move.js';

export const hop: Rule = (situation) => {
  const { workflow, card, facts } = situation;
  if (statusOf(workflow, card) !== 'open' || card.state.plan) return undefined;
  let refused: Decision | undefined;
  for (const each of HOPS) {
    const to = each.route(workflow, columnHere(situation));
    if (!to || !each.applies(situation)) continue;
    if (facts.filerAtWork) {
      const message = 'It moves on when the round that filed it has ended.';
      return { kind: 'wait', waiting: { reason: 'filer', message } };
    }
    if (each.name === 'sendback' && card.state.loop.sendbacks > 0) {
      const limit = exceededBriefLimit(situation, dutiesOf(situation));
      const cause = `The card is still over the brief limit of ${limit} characters`;
      return { kind: 'wait', waiting: loop(cause) };
    }
    const decision = boardMove(situation, to, each.name);
    if (decision.kind !== 'wait' || !decision.tentative) return decision;
    // What may not be sent back may not be worked on either.
    if (each.name === 'sendback') return { ...decision, tentative: false };
    refused ??= decision;
  }
  return refused;
};
