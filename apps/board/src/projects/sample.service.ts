import { Injectable } from '@nestjs/common';
import { CreateCardRequest } from '#contracts/board/v1/card_service';
import { CreateProjectRequest, type Project } from '#contracts/board/v1/project';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Peers } from '#service';
import { Logger } from '#telemetry';
import { createCard } from '../cards/create-card.js';
import { BoardService } from '../reconcile/board.service.js';
import { principalOf } from '../reconcile/principal.js';
import { ProjectEntity } from '../storage/project.entity.js';
import { ProjectService } from './project.service.js';

const SAMPLE_KEYS = ['DEMO', 'SAMPLE', 'TRY', 'TOUR', 'PLAY'];
/** The sample works without the demo service, so a new user waits no longer than this for it. */
const DEMO_DEADLINE_MS = 5000;

@Injectable()
export class SampleService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly projects: ProjectService,
    private readonly peers: Peers,
    private readonly logger: Logger,
  ) {}

  /** There is one sample project: asking again returns it. */
  async create(creator: CallerOf<'person'>): Promise<Project> {
    const projects = await this.database.manager.find(ProjectEntity, {
      select: { key: true, sample: true },
    });
    const made = projects.find(({ sample }) => sample);
    if (made) return (await this.board.project(made.key)).toMessage();

    const { url, cards, uiPaths, ...commands } = await this.peers
      .client(RepositoryServiceDefinition)
      .createSampleRepository({});
    const key =
      SAMPLE_KEYS.find((each) => !projects.some((project) => project.key === each)) ?? 'DEMO';
    const request = { ...commands, key, name: 'Sample project', repository: url, autoMerge: true };
    const project = await this.projects.create(CreateProjectRequest.create(request), creator, true);
    await this.peers
      .client(DemoServiceDefinition)
      .updateDemoSettings(
        { project: key, enabled: true, uiPaths },
        { deadlineMs: DEMO_DEADLINE_MS },
      )
      .catch((err: unknown) => this.logger.warn({ err }, "The sample's demo videos stay off"));
    await this.board.change(key, async (board) => {
      const principal = await principalOf(board, creator);
      for (const card of cards) await createCard(board, principal, CreateCardRequest.create(card));
    });
    return project;
  }
}
