import * as api from '#contracts/board/v1/workflow';
import { Database } from '#database';
import { type CallerOf, hasRole } from '#identity';
import { checkVersion, Refusal } from '#refusal';
import { Allow, type Handlers, readers, Serves } from '#service';
import { type Actor, type Problem, writeWorkflowFile } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { LookAgainService } from '../reconcile/look-again.service.js';
import { principalOf } from '../reconcile/principal.js';
import type { ProjectEntity } from '../storage/project.entity.js';
import { DryRun } from './dry-run.js';
import { type Accepted, readProposal, type Refused } from './proposal.js';
import { inTransition, missingSuccessors, switchWorkflow } from './removed-columns.js';

type Editor = CallerOf<'person' | 'key'>;

const MOST_EFFECTS = 500;

@Serves(api.WorkflowServiceDefinition)
export class WorkflowController implements Handlers<typeof api.WorkflowServiceDefinition> {
  constructor(
    private readonly board: BoardService,
    private readonly database: Database,
    private readonly lookAgain: LookAgainService,
  ) {}

  @Allow(readers)
  async getWorkflow({ project }: api.GetWorkflowRequest) {
    return responseOf(await this.board.project(project));
  }

  @Allow({ person: 'member', key: 'member' })
  checkWorkflow({ project: key, proposal }: api.CheckWorkflowRequest, caller: Editor) {
    return this.database.snapshot(async (db) => {
      const project = await this.board.project(key, db);
      const successors = proposal?.successors ?? {};
      const read = readProposal(project, proposal, editorOf(caller, key));
      const problems =
        'problems' in read
          ? read.problems
          : await missingSuccessors(db, project, read.workflow, successors);
      if ('problems' in read || problems.length > 0) {
        return api.CheckWorkflowResponse.create({ problems: problems.map(messageOf) });
      }

      const present = project.workflow;
      project.workflow = inTransition(present, read.workflow);
      const by: Actor = { kind: 'person', approver: hasRole(caller, key, 'approver') };
      const situations = this.board.situations(project, db);
      const edit = { project: key, situations, present, workflow: read.workflow, successors, by };
      const effects = await new DryRun(db, edit).run();
      return {
        problems: [],
        effects: effects.slice(0, MOST_EFFECTS),
        moreEffects: effects.length > MOST_EFFECTS,
      };
    });
  }

  @Allow({ person: 'member', key: 'member' })
  applyWorkflow({ project: key, proposal, version }: api.ApplyWorkflowRequest, caller: Editor) {
    return this.board.change(key, async (board) => {
      const { tx, project } = board;
      checkVersion(version, project.version, `The project ${key}`);
      const successors = proposal?.successors ?? {};
      const read = readProposal(project, proposal, editorOf(caller, key));
      if ('problems' in read) throw refusalOf(read);
      checkBase(project, read, caller);
      const problems = await missingSuccessors(tx, project, read.workflow, successors);
      if (problems.length > 0) throw refusalOf({ problems });

      await switchWorkflow(board, await principalOf(board, caller), read.workflow, successors);
      const file =
        read.basedOn === undefined ? undefined : { author: caller.id, basedOn: read.basedOn };
      project.workflowEdit = { version: project.version + 1, file };
      await board.saveProject();
      await this.lookAgain.scheduleAll(board);
      return responseOf(project);
    });
  }
}

function editorOf(caller: Editor, project: string) {
  return { person: caller.kind === 'person', owner: hasRole(caller, project, 'owner') };
}

/**
 * Optimistic locking for files: one can be applied repeatedly until somebody else makes an edit.
 */
function checkBase({ key, workflowEdit }: ProjectEntity, { basedOn }: Accepted, { id }: Editor) {
  if (basedOn === undefined || basedOn >= workflowEdit.version) return;
  if (workflowEdit.file?.author === id && workflowEdit.file.basedOn === basedOn) return;
  const sentence = `The workflow of ${key} has changed since this file was exported; export it again, or remove the line basedOn to overwrite that change.`;
  throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
}

function responseOf({ key, workflow, version }: ProjectEntity): api.GetWorkflowResponse {
  const yaml = writeWorkflowFile(workflow, `${key}@${version}`);
  return api.GetWorkflowResponse.create({ workflow, yaml, version });
}

const messageOf = ({ path, line, message }: Problem): api.Problem => ({
  path: path.join('.'),
  line,
  message,
});

function refusalOf({ problems: [first, ...more], forbidden }: Refused): Refusal {
  const where = first?.line ? `Line ${first.line}: ` : '';
  const rest = more.length > 0 ? ` (and ${more.length} more)` : '';
  return new Refusal(
    forbidden ? 'PERMISSION_DENIED' : 'INVALID_ARGUMENT',
    'WORKFLOW',
    `${where}${first?.message}${rest}`,
  );
}
