import * as api from '#contracts/dispatcher/v1/overview';
import { Database } from '#database';
import { type Caller, projectsOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { readPeriod } from '#period';
import { Allow, type Handlers, Retention, Serves } from '#service';
import { WaitsService } from '../placement/waits.service.js';
import { fleetUseOf } from './fleet-use.js';

type JobSummary = Pick<api.RunningJob, 'id' | 'project' | 'card' | 'kind'>;

const QUEUE_ORDER = 'project, kind, sort_key, arrival';

@Serves(api.OverviewServiceDefinition)
export class OverviewController implements Handlers<api.OverviewServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly waits: WaitsService,
    private readonly retention: Retention,
  ) {}

  @Allow({ person: true, key: true })
  async listWork(_request: api.ListWorkRequest, caller: Caller): Promise<api.ListWorkResponse> {
    const known = onlyProjects(caller);
    if (known?.length === 0) return { runners: [] };
    const rows = await this.database.manager.query<(api.RunningJob & { runner: string })[]>(
      `SELECT job.id, project, card, kind, start_time AS "startTime", job.runner
         FROM job JOIN runner ON runner.id = job.runner
        WHERE state = 'running' AND ($1::text[] IS NULL OR projects = '{}' OR projects && $1)
        ORDER BY start_time`,
      [known],
    );
    const all = new Map<string, api.RunnerWork>();
    for (const { runner, ...job } of rows) {
      const work = all.get(runner) ?? { runner, rounds: 0, checks: 0, demos: 0, jobs: [] };
      all.set(runner, work);
      if (job.kind === 'round') work.rounds += 1;
      if (job.kind === 'check' || job.kind === 'deploy') work.checks += 1;
      if (job.kind === 'demo') work.demos += 1;
      if (!known || known.includes(job.project)) work.jobs.push(job);
    }
    return { runners: [...all.values()] };
  }

  @Allow({ person: true, key: true })
  async listQueue(request: api.ListQueueRequest, caller: Caller): Promise<api.ListQueueResponse> {
    const { manager } = this.database;
    const page = readPage(request);
    const rows = await manager.query<JobSummary[]>(
      `SELECT id, project, card, kind FROM job
        WHERE state = 'queued' AND ($1::text[] IS NULL OR project = ANY($1))
          AND ($2::text IS NULL OR (${QUEUE_ORDER}) > (SELECT ${QUEUE_ORDER} FROM job WHERE id = $2))
        ORDER BY ${QUEUE_ORDER} LIMIT $3`,
      [onlyProjects(caller), page.after, page.size + 1],
    );
    const { items, nextPageToken } = pageOf(rows, page, ({ id }) => id);
    const byId = new Map(items.map((row) => [row.id, row]));
    const jobs = [];
    for (const project of new Set(items.map((row) => row.project))) {
      // A job that has started since it was read has no wait, and is left out.
      for (const { job, ...wait } of await this.waits.explain(project, [...byId.keys()])) {
        const row = byId.get(job);
        if (row) jobs.push({ ...row, ...wait });
      }
    }
    return { jobs, nextPageToken };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async getFleetUse(request: api.GetFleetUseRequest): Promise<api.FleetUse> {
    const keptSince = this.retention.events.cutOff();
    return fleetUseOf(this.database.manager, request.project, readPeriod(request), keptSince);
  }
}

/** The projects that the caller may see, or null for all. */
function onlyProjects(caller: Caller): string[] | null {
  const known = projectsOf(caller);
  return known === 'all' ? null : known;
}
