import { And, In, MoreThan } from 'typeorm';
import { Bus } from '#bus';
import * as api from '#contracts/board/v1/project';
import { Database } from '#database';
import { type Caller, type CallerOf, projectsOf } from '#identity';
import { Mailbox } from '#loop';
import { pageOf, readPage } from '#rpc';
import { Allow, type Handlers, readers, Serves } from '#service';
import { periodOf } from '#workflow';
import { BoardService, changesChannel } from '../deciding/board.service.js';
import { spendingSince } from '../spending/ledger.js';
import { ProjectEntity } from './project.entity.js';
import { ProjectService } from './project.service.js';
import { SampleService } from './sample.service.js';

@Serves(api.ProjectServiceDefinition)
export class ProjectController implements Handlers<typeof api.ProjectServiceDefinition> {
  constructor(
    private readonly projects: ProjectService,
    private readonly sample: SampleService,
    private readonly board: BoardService,
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  @Allow({ person: 'admin' })
  createProject(request: api.CreateProjectRequest, caller: CallerOf<'person'>) {
    return this.projects.create(request, caller);
  }

  @Allow({ person: 'admin' })
  createSampleProject(_: api.CreateSampleProjectRequest, caller: CallerOf<'person'>) {
    return this.sample.create(caller);
  }

  @Allow({ ...readers, service: true })
  async getProject({ project }: api.GetProjectRequest) {
    return (await this.board.project(project)).toMessage();
  }

  @Allow({ person: true, key: true })
  async listProjects(request: api.ListProjectsRequest, caller: Caller) {
    const page = readPage(request);
    const known = projectsOf(caller);
    const later = MoreThan(page.after ?? '');
    const rows = await this.database.manager.find(ProjectEntity, {
      where: { key: known === 'all' ? later : And(later, In(known)) },
      order: { key: 'ASC' },
      take: page.size + 1,
    });
    const { items, nextPageToken } = pageOf(rows, page, ({ key }) => key);
    return { projects: items.map((project) => project.toMessage()), nextPageToken };
  }

  @Allow({ person: 'owner' })
  updateProject(request: api.UpdateProjectRequest) {
    return this.projects.update(request);
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async getSpending({ project }: api.GetSpendingRequest) {
    await this.board.project(project);
    const since = (time: Date) => spendingSince(this.database.manager, project, time);
    const now = new Date();
    return {
      today: await since(now),
      thisMonth: await since(periodOf('month', now).start),
      total: await since(new Date(0)),
    };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async *watchProject({ project }: api.WatchProjectRequest, _: Caller, signal: AbortSignal) {
    await this.board.project(project);
    const changes = new Mailbox<api.WatchProjectResponse>(signal);
    const endings = [
      await this.bus.listen(changesChannel(project), (bytes) =>
        changes.put(api.WatchProjectResponse.decode(bytes)),
      ),
      this.bus.onGap(() => changes.put({ cards: [], places: [], projectChanged: true })),
    ];
    try {
      yield { cards: [], places: [], projectChanged: false };
      for await (const batch of changes) {
        const latest = new Map(
          batch.flatMap(({ places }) => places.map((each) => [each.card, each])),
        );
        yield {
          cards: [...new Set(batch.flatMap((each) => each.cards))],
          places: [...latest.values()],
          projectChanged: batch.some((each) => each.projectChanged),
        };
      }
    } finally {
      for (const end of endings) end();
    }
  }
}
