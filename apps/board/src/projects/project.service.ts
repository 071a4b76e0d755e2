import { Injectable } from '@nestjs/common';
import { CreateCardRequest } from '#contracts/board/v1/card_service';
import {
  CreateProjectRequest,
  Project,
  type UpdateProjectRequest,
} from '#contracts/board/v1/project';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { type Client, Refusal } from '#rpc';
import { Peers } from '#service';
import { Logger } from '#telemetry';
import { findColumn, has } from '#workflow';
import { createCard } from '../cards/create-card.js';
import { maskedFields } from '../cards/update-card.js';
import { BoardService } from '../deciding/board.service.js';
import { handOf } from '../deciding/hand.js';
import { LookAgainService } from '../deciding/look-again.service.js';
import { checkVersion } from '../refusals.js';
import { presetWorkflow } from './presets.js';
import { ProjectEntity } from './project.entity.js';
import { readCommand, readProjectKey, readSettings, SETTINGS } from './settings.js';

const DEFAULT_MAX_ROUNDS = 3;
/** No rule and no round's job reads these settings, so changing them costs nothing per card. */
const UNSEEN_BY_CARDS = ['name', 'maxRounds', 'checkCommand'];
const SAMPLE_KEYS = ['DEMO', 'SAMPLE', 'TRY', 'TOUR', 'PLAY'];
/** A newcomer waits no longer for the demo service: the sample does without it. */
const DEMO_DEADLINE_MS = 5000;

@Injectable()
export class ProjectService {
  private readonly repositories: Client<typeof RepositoryServiceDefinition>;
  private readonly demos: Client<typeof DemoServiceDefinition>;

  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly lookAgain: LookAgainService,
    private readonly logger: Logger,
    peers: Peers,
  ) {
    this.repositories = peers.client(RepositoryServiceDefinition);
    this.demos = peers.client(DemoServiceDefinition);
  }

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
      const { repository: url, forge } = request;
      await this.repositories.connectRepository({ project: key, url, forge });
      return this.board.changeIn(tx, key, async (board) => {
        await board.saveProject();
        return board.project.toMessage();
      });
    });
  }

  /** There is one sample project: asking again returns it. */
  async createSample(creator: CallerOf<'person'>): Promise<Project> {
    const projects = await this.database.manager.find(ProjectEntity, {
      select: { key: true, sample: true },
    });
    const made = projects.find(({ sample }) => sample);
    if (made) return (await this.board.project(made.key)).toMessage();

    const { url, cards, uiPaths, ...commands } = await this.repositories.createSampleRepository({});
    const key =
      SAMPLE_KEYS.find((each) => !projects.some((project) => project.key === each)) ?? 'DEMO';
    const request = { ...commands, key, name: 'Sample project', repository: url, autoMerge: true };
    const project = await this.create(CreateProjectRequest.create(request), creator, true);
    await this.demos
      .updateDemoSettings(
        { project: key, enabled: true, uiPaths },
        { deadlineMs: DEMO_DEADLINE_MS },
      )
      .catch((err: unknown) => this.logger.warn({ err }, "The sample's demo videos stay off"));
    await this.board.change(key, async (board) => {
      const hand = await handOf(board, creator);
      for (const card of cards) await createCard(board, hand, CreateCardRequest.create(card));
    });
    return project;
  }

  update(request: UpdateProjectRequest): Promise<Project> {
    const given = request.settings ?? Project.create();
    const changes = maskedFields(request.updateMask, [...SETTINGS]).map(
      (field) => [field, given[field]] as const,
    );
    return this.board.change(request.project, async (board) => {
      const { project } = board;
      checkVersion(request.version, project.version, `The project ${project.key}`);
      Object.assign(
        project,
        readSettings({ ...project.toMessage(), ...Object.fromEntries(changes) }),
      );
      await board.saveProject();
      if (changes.some(([field]) => !UNSEEN_BY_CARDS.includes(field)))
        await this.lookAgain.atEveryCard(board);
      return project.toMessage();
    });
  }
}
