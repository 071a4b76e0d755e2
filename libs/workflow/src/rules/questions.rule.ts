import { type Rule, wait } from '../model/decision.js';
import { statusOf } from '../model/situation.js';

export const questions: Rule = ({ workflow, card, facts }) => {
  const finished = statusOf(workflow, card) === 'done' && !card.state.filer;
  if (facts.openQuestions === 0 || finished) return undefined;
  const what = facts.openQuestions === 1 ? 'a question' : `${facts.openQuestions} questions`;
  return wait('answer', `Waiting for a person to answer ${what}.`, 'answer');
};
