import type { Column, Workflow } from '#browser-contracts/board/v1/workflow';
import type { AssigneeOption } from '../cards/card-fields.view.js';

export const BLANK_CARD = {
  title: '',
  description: '',
  criteria: '',
  type: 'story',
  priority: 'normal',
  assignee: undefined as AssigneeOption | undefined,
  parent: [] as string[],
  dependencies: [] as string[],
  express: false,
  baseBranch: '',
};

export const takesNewCards = ({ flags, role }: Column) =>
  role !== 'blocked' && !flags.includes('done') && !flags.includes('deferred');

/** True if a card of this type would wait in this column until somebody presses Run. */
export const waitsForRun = ({ playbooks }: Workflow, column: string, type: string) =>
  playbooks.some(
    ({ manual, from, types }) =>
      manual && from === column && (types.length === 0 || types.includes(type)),
  );
