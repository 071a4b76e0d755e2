import type { Proposal } from '#contracts/board/v1/workflow';
import {
  checkWorkflow,
  type Editor,
  findColumn,
  has,
  losses,
  openWorkflowFile,
  overreach,
  parseWorkflow,
  type Problem,
  removeColumn,
  withFlagsMoved,
  type Workflow,
  type WorkflowFile,
} from '#workflow';
import type { ProjectEntity } from '../projects/project.entity.js';

export interface Accepted {
  workflow: Workflow;
  /** The version of this project from which the file was exported. */
  basedOn?: number;
}

export interface Refused {
  problems: Problem[];
  /** The workflow is sound, but this editor may not make it so. */
  forbidden?: boolean;
}

/** Reads a proposed workflow, and checks it by itself and as a successor to the present one. */
export function readProposal(
  project: ProjectEntity,
  proposal: Proposal | undefined,
  editor: Editor,
): Accepted | Refused {
  const present = project.workflow;
  const fromFile = proposal?.yaml !== undefined;
  const source: WorkflowFile = fromFile
    ? openWorkflowFile(proposal.yaml ?? '')
    : { parsed: parseWorkflow(proposal?.workflow ?? {}), locate: (problems) => problems };
  const refuse = (problems: Problem[], forbidden = false) => ({
    problems: source.locate(problems),
    forbidden,
  });
  if ('problems' in source.parsed) return refuse(source.parsed.problems);

  if (!isStorable(source.parsed.workflow)) {
    const message =
      'The workflow has an escape that is no character, such as \\0 or \\ud800; remove it.';
    return refuse([{ path: [], message }]);
  }

  let workflow = fromFile
    ? source.parsed.workflow
    : withFlagsMoved(present, source.parsed.workflow);
  for (const [removed, successor] of Object.entries(proposal?.successors ?? {})) {
    if (
      findColumn(workflow, removed) ||
      !findColumn(present, removed) ||
      !findColumn(workflow, successor)
    ) {
      const message = `Cards cannot go from "${removed}" to "${successor}": the first must be a column that is removed, and the second one that stays.`;
      return refuse([{ path: ['columns'], message }]);
    }
    workflow = removeColumn(workflow, removed, successor);
  }

  const checked = checkWorkflow(workflow);
  const problems = [
    ...losses(present, workflow),
    ...('problems' in checked ? checked.problems : []),
  ];
  if (problems.length > 0) return refuse(problems);
  const beyondRights = [
    ...overreach(present, workflow, editor),
    ...unguarding(present, workflow, editor),
  ];
  if (beyondRights.length > 0) return refuse(beyondRights, true);

  const [key, version] = source.basedOn?.split('@') ?? [];
  return { workflow, basedOn: key === project.key ? Number(version) : undefined };
}

/** Postgres stores neither NUL nor half a surrogate pair, and YAML's escapes can spell both. */
function isStorable(value: unknown): boolean {
  if (typeof value === 'string') return !/[\0\p{Surrogate}]/u.test(value);
  return typeof value !== 'object' || Object.values(value ?? {}).every(isStorable);
}

/** The done flag is what makes entering the auto-merge column an approver's move. */
function unguarding(before: Workflow, after: Workflow, { owner }: Editor): Problem[] {
  const column = findColumn(after, before.autoMergeColumn);
  if (owner || !column) return [];
  if (has(findColumn(before, column.slug), 'done') === has(column, 'done')) return [];
  const message = `Only an owner sets or clears done on ${column.name}, since cards there merge.`;
  return [{ path: ['columns', after.columns.indexOf(column), 'flags'], message }];
}
