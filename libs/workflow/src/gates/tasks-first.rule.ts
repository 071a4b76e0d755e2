import { codeColumn, isPast, isSideColumn } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { keysOf } from '../model/sentences.js';
import { childrenThatAre, type Situation } from '../model/situation.js';

/** A story does not advance past the code column before its tasks are done. */
export function tasksFirst(situation: Situation, { from, to }: Move): Waiting | undefined {
  const { workflow } = situation;
  const advances = !from || isSideColumn(from) || isPast(workflow, to, from);
  return advances && isPast(workflow, to, codeColumn(workflow)) ? openTasks(situation) : undefined;
}

export function openTasks(situation: Situation): Waiting | undefined {
  if (situation.card.type !== 'story') return undefined;
  const open = childrenThatAre(situation, 'open').filter(({ type }) => type === 'task');
  if (open.length === 0) return undefined;
  return {
    reason: 'tasks',
    message: `A story goes on only after its tasks: finish, defer or archive ${keysOf(open)}.`,
  };
}
