import { firstDoneColumn } from '../model/columns.js';
import { type Rule, waitTentatively } from '../model/decision.js';
import { statusOf } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import { boardMove } from './decisions.js';

/** Work that has reached the base branch is done, whoever merged it. */
export const merged: Rule = (situation) => {
  const { workflow, card } = situation;
  const done = firstDoneColumn(workflow);
  const hasMerged = pullRequestOf(situation)?.state === 'merged';
  if (!hasMerged || !done || statusOf(workflow, card) === 'done' || card.archived) return undefined;
  const decision = boardMove(situation, done, 'merge');
  if (decision.kind !== 'wait') return decision;
  const { message } = decision.waiting;
  const lowered = message.charAt(0).toLowerCase() + message.slice(1);
  return waitTentatively({ ...decision.waiting, message: `It has merged, but ${lowered}` });
};
