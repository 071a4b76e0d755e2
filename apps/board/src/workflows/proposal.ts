import type { Proposal } from '#contracts/board/v1/workflow';
import {
  checkWorkflow,
  codeColumn,
  type Editor,
  findColumn,
  forbiddenChanges,
  forbiddenRemovals,
  has,
  ineffectiveTags,
  openWorkflowFile,
  parseWorkflow,
  type Problem,
  removeColumn,
  withCodeColumnKept,
  withCodeFlag,
  withFlag,
  withFlagsMoved,
  type Workflow,
  type WorkflowFile,
} from '#workflow';
import type { ProjectEntity } from '../storage/project.entity.js';

export interface Accepted {
  workflow: Workflow;
  /** The version of this project from which the file was exported. */
  basedOn?: number;
}

export interface Refused {
  problems: Problem[];
  /** The workflow is valid, but this editor may not make the change. */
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
    const isRemoved = findColumn(present, removed) && !findColumn(workflow, removed);
    if (!isRemoved || !findColumn(workflow, successor)) {
      const message = `Cards cannot go from "${removed}" to "${successor}": the first must be a column that is removed, and the second one that stays.`;
      return refuse([{ path: ['columns'], message }]);
    }
    workflow = removeColumn(workflow, removed, successor);
  }

  // Clearing the flag in the browser is deliberate, whereas a file may simply predate the flag.
  const cleared = !fromFile && withFlag(present, 'code_written_here');
  const edited = workflow;
  if (!cleared) workflow = withCodeColumnKept(present, workflow);
  const checked = checkWorkflow(workflow);
  const problems = [
    ...forbiddenRemovals(present, workflow),
    ...('problems' in checked ? checked.problems : ineffectiveTags(present, workflow)),
  ];
  if (problems.length > 0) return refuse(problems);
  // A flag that only makes the present code column explicit does not count as the editor's change.
  const was = workflow === edited ? present : withCodeFlag(present, codeColumn(present)?.slug);
  const beyondRights = [
    ...forbiddenChanges(was, workflow, editor),
    ...autoMergeColumnChanges(present, workflow, editor),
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
function autoMergeColumnChanges(before: Workflow, after: Workflow, { owner }: Editor): Problem[] {
  const column = findColumn(after, before.autoMergeColumn);
  if (owner || !column) return [];
  if (has(findColumn(before, column.slug), 'done') === has(column, 'done')) return [];
  const message = `Only an owner sets or clears done on ${column.name}, since cards there merge.`;
  return [{ path: ['columns', after.columns.indexOf(column), 'flags'], message }];
}
