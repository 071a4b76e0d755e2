import { Injectable } from '@nestjs/common';
import { And, In, MoreThan } from 'typeorm';
import { JobEnvironment } from '#contracts/board/v1/environment';
import * as api from '#contracts/board/v1/project';
import { Database, type Transaction } from '#database';
import { type Caller, type CallerOf, projectsOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { checkVersion, Refusal } from '#refusal';
import { findColumn, has, periodOf } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { LookAgainService } from '../reconcile/look-again.service.js';
import { principalOf } from '../reconcile/principal.js';
import { RepositoriesService } from '../repositories/repositories.service.js';
import { SurveyService } from '../repositories/survey.service.js';
import { maskedFields } from '../requests/input.js';
import { spendingSince } from '../storage/ledger.js';
import { ProjectEntity } from '../storage/project.entity.js';
import { updatedEnvironment } from './edit-environment.js';
import { applyHostDecisions } from './host-decisions.js';
import {
  presetWorkflow,
  readBranchTemplate,
  readCommand,
  readProjectKey,
  readSettings,
  SETTINGS,
} from './project-settings.js';
import { ENVIRONMENT_PATHS, readEnvironment } from './read-environment.js';

const DEFAULT_MAX_ROUNDS = 3;
/** Nothing that has been decided or published for a card depends on these settings. */
const IRRELEVANT_TO_CARDS = ['name', 'maxRounds', 'checkCommand', 'branchTemplate'];

@Injectable()
export class ProjectService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly lookAgain: LookAgainService,
    private readonly repositories: RepositoriesService,
    private readonly surveys: SurveyService,
  ) {}

  async create(
    request: api.CreateProjectRequest,
    creator: CallerOf<'person'>,
    sample = false,
  ): Promise<api.Project> {
    const key = readProjectKey(request.key);
    const workflow = await presetWorkflow(request.preset, readCommand(request.agentCommand));
    const settings = readSettings({
      ...request,
      name: request.name || key,
      maxRounds: request.maxRounds ?? DEFAULT_MAX_ROUNDS,
      // If only an approver can enter the auto-merge column, that move is meant to merge.
      autoMerge: request.autoMerge ?? has(findColumn(workflow, workflow.autoMergeColumn), 'done'),
      humanReview: false,
      askFirst: false,
      stacking: false,
      budgets: undefined,
      tags: [],
    });
    const environment = readEnvironment(JobEnvironment.create(request.environment), 0);
    const row = { ...settings, key, workflow, sample, creator: creator.id, removing: false };

    return this.database.transaction(async (tx) => {
      const counts = await inheritedCounters(tx, key);
      const workflowEdit = { version: counts.version + 1 };
      const values = { ...row, ...counts, environment, workflowEdit };
      const insert = tx.createQueryBuilder().insert().into(ProjectEntity).values(values);
      const inserted = await insert.orIgnore().returning('key').execute();
      if ((inserted.raw as unknown[]).length === 0) throw await keyTaken(tx, key);
      // The new row reserves the key, and is rolled back if the repository is refused.
      const { branchTemplate } = settings;
      await this.repositories.connect(key, { ...request, branchTemplate }, creator);
      this.surveys.forget(key);
      return this.board.changeIn(tx, key, async (board) => {
        await board.saveProject();
        return board.project.toMessage();
      });
    });
  }

  async list(request: api.ListProjectsRequest, caller: Caller) {
    const page = readPage(request);
    const known = projectsOf(caller);
    const later = MoreThan(page.after ?? '');
    const rows = await this.database.manager.find(ProjectEntity, {
      where: { key: known === 'all' ? later : And(later, In(known)), removing: false },
      order: { key: 'ASC' },
      take: page.size + 1,
    });
    const { items, nextPageToken } = pageOf(rows, page, ({ key }) => key);
    return { projects: items.map((project) => project.toMessage()), nextPageToken };
  }

  async spending(project: string) {
    await this.board.project(project);
    const since = (time: Date) => spendingSince(this.database.manager, project, time);
    const now = new Date();
    return {
      today: await since(now),
      thisMonth: await since(periodOf('month', now).start),
      total: await since(new Date(0)),
    };
  }

  async update(
    request: api.UpdateProjectRequest,
    caller: CallerOf<'person'>,
  ): Promise<api.Project> {
    const given = request.settings ?? api.Project.create();
    const { updateMask, environmentEdit } = request;
    const paths =
      environmentEdit && !updateMask?.length
        ? []
        : maskedFields(updateMask, [...SETTINGS, ...ENVIRONMENT_PATHS]);
    const changes = SETTINGS.filter((field) => paths.includes(field)).map(
      (field) => [field, given[field]] as const,
    );
    if (changes.some(([field]) => field === 'branchTemplate')) {
      const template = readBranchTemplate(given.branchTemplate);
      await this.board.project(request.project);
      await this.repositories.checkTemplate(request.project, template, caller);
    }
    const edit = (project: ProjectEntity) => {
      checkVersion(request.version, project.version, `The project ${project.key}`);
      const settings = readSettings({ ...project.toMessage(), ...Object.fromEntries(changes) });
      const environment = updatedEnvironment(project.environment, paths, request);
      return Object.assign(project, settings, { environment });
    };
    if (request.validateOnly) return edit(await this.board.project(request.project)).toMessage();
    return this.board.change(request.project, async (board) => {
      const before = board.project.environment;
      const project = edit(board.project);
      await board.saveProject();
      if (project.environment !== before) {
        await applyHostDecisions(board, await principalOf(board, caller), before);
      }
      const affectsCards = changes.some(([field]) => !IRRELEVANT_TO_CARDS.includes(field));
      if (affectsCards) await this.lookAgain.scheduleAll(board);
      return project.toMessage();
    });
  }

  clearInstalls(project: string): Promise<api.Project> {
    return this.board.change(project, async (board) => {
      const { environment } = board.project;
      const installGeneration = environment.installGeneration + 1;
      board.project.environment = { ...environment, installGeneration };
      await board.saveProject();
      return board.project.toMessage();
    });
  }
}

/**
 * A project continues the version and the card numbers of a removed one with its key, so that no
 * branch, link or late event of the old one is mistaken for the new one's.
 */
async function inheritedCounters(tx: Transaction, key: string) {
  const [removed] = await tx.query<Pick<ProjectEntity, 'version' | 'lastCard'>[]>(
    'SELECT version + 1 AS version, last_card AS "lastCard" FROM removed_project WHERE key = $1',
    [key],
  );
  return removed ?? { version: 0, lastCard: 0 };
}

async function keyTaken(tx: Transaction, key: string): Promise<Refusal> {
  const sentence = (await tx.existsBy(ProjectEntity, { key, removing: true }))
    ? `The project ${key} is still being removed; wait for that with \`yardmaster project remove ${key}\`, or choose another key.`
    : `There is a project ${key} already; choose another key.`;
  return new Refusal('ALREADY_EXISTS', 'PROJECT_EXISTS', sentence);
}
