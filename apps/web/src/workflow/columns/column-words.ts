import {
  codeColumn,
  type Column,
  type ColumnRole,
  type Flag,
  has,
  playbooksIn,
  type Workflow,
} from '#workflow';
import type { Role } from '../../api/caller.hook.js';
import { countOf } from '../../design/words.js';

/** The panel shows the flags in two columns, so this order puts related flags side by side. */
export const FLAG_WORDS: Record<Flag, { label: string; description: string; minimumRole: Role }> = {
  done: {
    label: 'Done',
    description: 'The work has shipped, and what depends on it may go on.',
    minimumRole: 'member',
  },
  deferred: {
    label: 'Deferred',
    description: 'Shelved: off the board, and nothing runs.',
    minimumRole: 'member',
  },
  express_skips: {
    label: 'Express skips',
    description: 'Express cards, and those of an epic under way, hop on.',
    minimumRole: 'member',
  },
  parent_pulls: {
    label: 'Parent pulls',
    description: 'A card hops on once its parent is in the code column.',
    minimumRole: 'member',
  },
  agent_files_here: {
    label: 'Agent files here',
    description: 'Cards filed by agents and keys are born here. One column only.',
    minimumRole: 'member',
  },
  code_written_here: {
    label: 'Code written here',
    description:
      'Rejected work returns here, and dependencies hold the way in. Unset, it is the column before review.',
    minimumRole: 'member',
  },
  protected: {
    label: 'Protected',
    description: 'Only an approver moves a card in.',
    minimumRole: 'owner',
  },
  merges_pr: {
    label: 'Merges PR',
    description: 'A card here joins the merge train. Needs Protected.',
    minimumRole: 'owner',
  },
  wip: {
    label: 'WIP',
    description: 'Stories, bugs and epics here count toward the WIP limits.',
    minimumRole: 'member',
  },
};

export const ROLE_WORDS: Record<ColumnRole, string> = {
  intake: 'Always first. Only a person moves a card out.',
  review: 'Pull requests stand here for review.',
  revision: 'Rejected work comes here.',
  blocked: 'Parked cards are drawn here.',
  released: 'A done column that only a release enters.',
};

/** Says who works in the column, and then lists its flags and its role. */
export function summaryOf(workflow: Workflow, column: Column) {
  const agents = [...new Set(playbooksIn(workflow, column).map(({ agent }) => agent))];
  const unowned = has(column, 'done') || has(column, 'deferred') || column.role === 'blocked';
  const owner = agents.length > 1 ? countOf(agents.length, 'agent') : (agents[0] ?? 'A person');
  const flags = column.flags.map((flag) => FLAG_WORDS[flag].label);
  const unflagged = column === codeColumn(workflow) && !has(column, 'code_written_here');
  if (unflagged) flags.push(FLAG_WORDS.code_written_here.label);
  const role = column.role && `Role: ${column.role}`;
  return [!unowned && owner, ...flags, role].filter(Boolean).join(' · ');
}
