import { Injectable } from '@nestjs/common';
import {
  CreateProjectRequest,
  Project,
  type UpdateProjectRequest,
} from '#contracts/board/v1/project';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Refusal } from '#rpc';
import { findColumn, has } from '#workflow';
import { maskedFields } from '../cards/update-card.js';
import { BoardService } from '../deciding/board.service.js';
import { LookAgainService } from '../deciding/look-again.service.js';
import { checkVersion } from '../refusals.js';
import { presetWorkflow } from './presets.js';
import { ProjectEntity } from './project.entity.js';
import { RepositoriesService } from './repositories.service.js';
import {
  readBranchTemplate,
  readCommand,
  readProjectKey,
  readSettings,
  SETTINGS,
} from './settings.js';

const DEFAULT_MAX_ROUNDS = 3;
/** Nothing that has been decided or published for a card depends on these settings. */
const UNSEEN_BY_CARDS = ['name', 'maxRounds', 'checkCommand', 'branchTemplate'];

@Injectable()
export class ProjectService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly lookAgain: LookAgainService,
    private readonly repositories: RepositoriesService,
  ) {}

  async create(
    request: CreateProjectRequest,
    creator: CallerOf<'person'>,
    sample = false,
  ): Promise<Project> {
    const key = readProjectKey(request.key);
    const workflow = await presetWorkflow(request.preset, readCommand(request.agentCommand));
    const settings = readSettings({
      ...request,
      name: request.name || key,
      maxRounds: request.maxRounds ?? DEFAULT_MAX_ROUNDS,
      // Where it takes an approver to enter the auto-merge column, merging is what that move means.
      autoMerge: request.autoMerge ?? has(findColumn(workflow, workflow.autoMergeColumn), 'done'),
      humanReview: false,
      askFirst: false,
      stacking: false,
      budgets: undefined,
      tags: [],
    });
    const row = {
      ...settings,
      key,
      workflow,
      sample,
      creator: creator.id,
      version: 0,
      lastCard: 0,
    };

    return this.database.transaction(async (tx) => {
      const insert = tx
        .createQueryBuilder()
        .insert()
        .into(ProjectEntity)
        .orIgnore()
        .returning('key');
      const inserted = await insert.values({ ...row, workflowEdit: { version: 1 } }).execute();
      if ((inserted.raw as unknown[]).length === 0) {
        throw new Refusal(
          'ALREADY_EXISTS',
          'PROJECT_EXISTS',
          `There is a project ${key} already; choose another key.`,
        );
      }
      // The row holds the key meanwhile, and goes again if the repository is refused.
      const { branchTemplate } = settings;
      await this.repositories.connect(key, { ...request, branchTemplate }, creator);
      return this.board.changeIn(tx, key, async (board) => {
        await board.saveProject();
        return board.project.toMessage();
      });
    });
  }

  async update(request: UpdateProjectRequest): Promise<Project> {
    const given = request.settings ?? Project.create();
    const changes = maskedFields(request.updateMask, [...SETTINGS]).map(
      (field) => [field, given[field]] as const,
    );
    if (changes.some(([field]) => field === 'branchTemplate')) {
      const template = readBranchTemplate(given.branchTemplate);
      await this.board.project(request.project);
      await this.repositories.checkTemplate(request.project, template);
    }
    return this.board.change(request.project, async (board) => {
      const { project } = board;
      checkVersion(request.version, project.version, `The project ${project.key}`);
      Object.assign(
        project,
        readSettings({ ...project.toMessage(), ...Object.fromEntries(changes) }),
      );
      if (request.validateOnly) return project.toMessage();
      await board.saveProject();
      if (changes.some(([field]) => !UNSEEN_BY_CARDS.includes(field)))
        await this.lookAgain.atEveryCard(board);
      return project.toMessage();
    });
  }
}
