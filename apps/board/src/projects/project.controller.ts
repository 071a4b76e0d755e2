import { Bus } from '#bus';
import * as api from '#contracts/board/v1/project';
import type { Caller, CallerOf } from '#identity';
import { Mailbox } from '#loop';
import { Allow, type Handlers, readers, Serves } from '#service';
import { BoardService, changesChannel } from '../reconcile/board.service.js';
import { RemovalService } from '../removal/removal.service.js';
import { ProjectService } from './project.service.js';
import { SampleService } from './sample.service.js';

@Serves(api.ProjectServiceDefinition)
export class ProjectController implements Handlers<typeof api.ProjectServiceDefinition> {
  constructor(
    private readonly projects: ProjectService,
    private readonly sample: SampleService,
    private readonly removals: RemovalService,
    private readonly board: BoardService,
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

  @Allow({ ...readers, service: true, runner: true })
  async getProject({ project }: api.GetProjectRequest) {
    return (await this.board.project(project)).toMessage();
  }

  @Allow({ person: true, key: true })
  listProjects(request: api.ListProjectsRequest, caller: Caller) {
    return this.projects.list(request, caller);
  }

  @Allow({ person: 'owner' })
  updateProject(request: api.UpdateProjectRequest, caller: CallerOf<'person'>) {
    return this.projects.update(request, caller);
  }

  @Allow({ person: 'owner' })
  allowHost({ project, host }: api.AllowHostRequest, caller: CallerOf<'person'>) {
    const request = { project, environmentEdit: { add: { allowedHosts: [host] } } };
    return this.projects.update(api.UpdateProjectRequest.create(request), caller);
  }

  @Allow({ person: 'owner' })
  denyHost({ project, host }: api.DenyHostRequest, caller: CallerOf<'person'>) {
    const request = { project, environmentEdit: { add: { deniedHosts: [host] } } };
    return this.projects.update(api.UpdateProjectRequest.create(request), caller);
  }

  @Allow({ person: 'owner' })
  clearInstalls({ project }: api.ClearInstallsRequest) {
    return this.projects.clearInstalls(project);
  }

  @Allow({ person: 'owner' })
  removeProject(request: api.RemoveProjectRequest) {
    return this.removals.begin(request);
  }

  @Allow({ person: 'owner' })
  getProjectRemoval({ project }: api.GetProjectRemovalRequest) {
    return this.removals.get(project);
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  getSpending({ project }: api.GetSpendingRequest) {
    return this.projects.spending(project);
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async *watchProject({ project }: api.WatchProjectRequest, _: Caller, signal: AbortSignal) {
    await this.board.project(project);
    const changes = new Mailbox<api.WatchProjectResponse>(signal);
    const unsubscribes = [
      await this.bus.listen(changesChannel(project), (bytes) =>
        changes.put(api.WatchProjectResponse.decode(bytes)),
      ),
      this.bus.onGap(() => changes.put(api.WatchProjectResponse.create({ projectChanged: true }))),
    ];
    try {
      yield api.WatchProjectResponse.create();
      for await (const batch of changes) {
        const latest = new Map(
          batch.flatMap(({ places }) => places.map((each) => [each.card, each])),
        );
        const removed = batch.some((each) => each.removed);
        yield {
          cards: [...new Set(batch.flatMap((each) => each.cards))],
          places: [...latest.values()],
          projectChanged: batch.some((each) => each.projectChanged),
          removed,
        };
        if (removed) return;
      }
    } finally {
      for (const unsubscribe of unsubscribes) unsubscribe();
    }
  }
}
