import { type Rule, wait } from '../model/decision.js';
import { standingOf } from '../model/situation.js';

export const questions: Rule = ({ workflow, card, facts }) => {
  if (facts.openQuestions === 0 || standingOf(workflow, card) === 'done') return undefined;
  const what = facts.openQuestions === 1 ? 'a question' : `${facts.openQuestions} questions`;
  return wait('answer', `Waiting for a person to answer ${what}.`, 'answer');
};
