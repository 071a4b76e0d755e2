import type { Problem as Message } from '#browser-contracts/board/v1/workflow';
import { isStale, sentenceOf } from '../../api/refusal.js';
import { plainProblem } from './problem-words.js';

export type Problem = Pick<Message, 'path' | 'line' | 'message'>;

/** The change would make the workflow invalid, so a retry would be refused too. */
export class Refused extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.message);
  }

  static because(message: string) {
    return new Refused([{ path: '', message }]);
  }
}

/** Someone else changed the same part first. */
export class Collision extends Error {}

export function problemsOf(error: unknown): Problem[] {
  if (!error) return [];
  if (error instanceof Refused)
    return error.problems.map((problem) => ({
      ...problem,
      message: plainProblem(problem.message),
    }));
  const collisionMessage = (what: string) =>
    `Someone else changed ${what} meanwhile, so your change was not applied.`;
  if (error instanceof Collision) return [{ path: '', message: collisionMessage('this') }];
  return [
    { path: '', message: isStale(error) ? collisionMessage('the project') : sentenceOf(error) },
  ];
}

/** Assigns problems to fields: `playbooks.3.to` goes to the field `to`, if the form has one. */
export function problemsByField(error: unknown, list: string, fields: string[]) {
  const fieldOf = ({ path }: Problem) => {
    const [first, , field = ''] = path.split('.');
    return first === list && fields.includes(field) ? field : undefined;
  };
  const problems = problemsOf(error);
  return {
    at: (field: string) => problems.find((problem) => fieldOf(problem) === field)?.message,
    elsewhere: problems.filter((problem) => !fieldOf(problem)),
  };
}
