import * as api from '#contracts/fleet/v1/fleet';
import { Database, selectRows } from '#database';
import { type Caller, type CallerOf, hashToken, projectsOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, anyone, type Handlers, Serves, servicesOnly } from '#service';
import { EnrolmentService } from './enrolment.service.js';
import { PoolsService } from './pools.service.js';
import { RunnerEntity, runnerOf } from './runner.entity.js';
import { RunnersService } from './runners.service.js';

@Serves(api.FleetServiceDefinition)
export class FleetController implements Handlers<api.FleetServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly enrolment: EnrolmentService,
    private readonly runners: RunnersService,
    private readonly pools: PoolsService,
  ) {}

  @Allow({ person: 'admin', service: true })
  createEnrolmentToken(
    request: api.CreateEnrolmentTokenRequest,
    caller: Caller,
  ): Promise<api.EnrolmentToken> {
    return this.enrolment.createToken(request, caller.kind === 'person' ? caller.id : null);
  }

  @Allow({ person: 'admin' })
  listEnrolmentTokens(
    request: api.ListEnrolmentTokensRequest,
  ): Promise<api.ListEnrolmentTokensResponse> {
    return this.enrolment.listTokens(request);
  }

  @Allow({ person: 'admin' })
  revokeEnrolmentToken({ id }: api.RevokeEnrolmentTokenRequest): Promise<void> {
    return this.enrolment.revokeToken(id);
  }

  @Allow({ ...anyone, service: true })
  enrol(request: api.EnrolRequest): Promise<api.EnrolResponse> {
    return this.enrolment.enrol(request);
  }

  @Allow({ person: true, key: true, service: true })
  async listRunners(
    request: api.ListRunnersRequest,
    caller: Caller,
  ): Promise<api.ListRunnersResponse> {
    const page = readPage(request);
    const known = projectsOf(caller);
    if (known.length === 0) return { runners: [], nextPageToken: '' };

    const [name = '', id = ''] = page.after?.split('\n') ?? [];
    const query = this.database.manager
      .createQueryBuilder(RunnerEntity, 'runner')
      .where('(runner.name, runner.id) > (:name, :id)', { name, id })
      .orderBy({ 'runner.name': 'ASC', 'runner.id': 'ASC' })
      .limit(page.size + 1);
    if (known !== 'all') {
      query.andWhere(`(allowed_projects = '{}' OR allowed_projects && :known)`, { known });
    }
    const rows = await query.getMany();
    const { items, nextPageToken } = pageOf(rows, page, (row) => `${row.name}\n${row.id}`);
    const runners = items.map((row) => ({
      ...runnerOf(row),
      // The caller may not learn that other projects exist.
      allowedProjects: row.allowedProjects.filter((key) => known === 'all' || known.includes(key)),
    }));
    return { runners, nextPageToken };
  }

  @Allow({ person: 'admin' })
  drainRunner({ runner, undo }: api.DrainRunnerRequest): Promise<api.Runner> {
    return this.runners.setDraining(runner, !undo);
  }

  @Allow({ person: 'admin' })
  revokeRunner({ runner }: api.RevokeRunnerRequest): Promise<api.Runner> {
    return this.runners.revoke(runner);
  }

  @Allow({ runner: true })
  async leaveFleet(_: unknown, caller: CallerOf<'runner'>): Promise<void> {
    await this.runners.revoke(caller.id);
  }

  @Allow(servicesOnly)
  async verifyRunner({ credential }: api.VerifyRunnerRequest): Promise<api.Runner> {
    const [runner] = await selectRows(
      this.database.manager,
      RunnerEntity,
      'WHERE credential_hash = $1',
      [hashToken(credential)],
    );
    if (runner) return runnerOf(await this.pools.applyLimits(runner));
    const sentence =
      'This runner was revoked or forgotten, or belongs to another server; enrol it again with a token from `yardmaster runner token`.';
    throw new Refusal('UNAUTHENTICATED', 'UNKNOWN_RUNNER', sentence);
  }
}
