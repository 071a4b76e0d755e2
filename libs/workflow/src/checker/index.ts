import type { z } from 'zod';
import { type Check, type Problem, type Workflow, workflowSchema } from '../model/workflow.js';
import { cycles } from './cycles.js';
import { deadEnds } from './dead-ends.js';
import { flags } from './flags.js';
import { names } from './names.js';
import { neededMoves } from './needed-moves.js';
import { roles } from './roles.js';

export type Checked = { workflow: Workflow } | { problems: Problem[] };

/** A stage runs only if the earlier ones found no problem, and it relies on that. */
const STAGES: Check[][] = [[names], [flags, roles], [neededMoves, cycles, deadEnds]];

const MOST_PROBLEMS = 100;

export function checkWorkflow(workflow: Workflow): Checked {
  for (const checks of STAGES) {
    const problems = checks.flatMap((check) => [...check(workflow)]);
    if (problems.length > 0) return { problems: problems.slice(0, MOST_PROBLEMS) };
  }
  return { workflow };
}

/** Checks only the shape of a value, and fills in the defaults. */
export function parseWorkflow(value: unknown): Checked {
  const { success, data, error } = workflowSchema.safeParse(value, { reportInput: true });
  if (success) return { workflow: data };
  return { problems: error.issues.flatMap(problemsOf).slice(0, MOST_PROBLEMS) };
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path.filter((part) => typeof part !== 'symbol');
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], message: `Unknown key "${key}".` }));
  }
  const name = path.findLast((part) => typeof part === 'string') ?? 'the workflow';
  if (issue.input === undefined && name === 'slug') {
    const message =
      'The key "slug" is missing; a column needs it unless its name has Latin letters.';
    return [{ path, message }];
  }
  if (issue.input === undefined) return [{ path, message: `The key "${name}" is missing.` }];
  const found = typeof issue.input === 'string' ? ` "${issue.input.slice(0, 40)}"` : '';
  const expected = issue.message.replace(/^Invalid (input|option): /, '');
  return [{ path, message: `Wrong value${found} for ${name}: ${expected}.` }];
}
