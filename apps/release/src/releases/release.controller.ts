import { LessThan } from 'typeorm';
import {
  type CutReleaseRequest,
  type GetDeliveryRequest,
  type GetReleaseRequest,
  type JudgeReleaseRequest,
  type ListReleasesRequest,
  type Release,
  ReleaseServiceDefinition,
  type SettleReleaseRequest,
  type UpdateDeliveryRequest,
} from '#contracts/release/v1/release';
import { Database, type Transaction } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { checkConfirmed, Refusal } from '#refusal';
import { Allow, type Handlers, noSuchProject, readers, Serves } from '#service';
import { isHosted } from '../forges/forge.js';
import { Forges } from '../forges/forges.js';
import { withdrawRevert } from '../merge-train/revert.js';
import { Scheduler } from '../reconciler/scheduler.js';
import { holdProject } from '../repositories/project.inbox.js';
import { RepositoryRow } from '../repositories/repository.entity.js';
import { judged, settled } from './course.js';
import { ReleaseRow } from './release.entity.js';
import { nextCards, readDelivery, requireRelease } from './release.queries.js';
import { readReason, readVersion, updatedDelivery } from './release.rules.js';
import { ReleaseStore } from './release.store.js';
import { warningOf } from './release.words.js';
import { revertKeyOf } from './reverter.js';

const LARGEST_NUMBER = 2 ** 31 - 1;

const notNow = (sentence: string) => new Refusal('FAILED_PRECONDITION', 'NOT_NOW', sentence);

@Serves(ReleaseServiceDefinition)
export class ReleaseController implements Handlers<ReleaseServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly store: ReleaseStore,
    private readonly scheduler: Scheduler,
    private readonly forges: Forges,
  ) {}

  @Allow(readers)
  async getDelivery({ project }: GetDeliveryRequest) {
    await this.repositoryOf(project);
    return readDelivery(this.database.manager, project);
  }

  @Allow({ person: 'owner' })
  async updateDelivery(request: UpdateDeliveryRequest) {
    const { project } = request;
    const repository = await this.repositoryOf(project);
    return this.change(project, async (tx) => {
      const delivery = updatedDelivery(await readDelivery(tx, project), request);
      const forge = this.forges.of(repository);
      if (delivery.method === 'forge' && !(isHosted(forge) && forge.deployment)) {
        throw notNow(`The forge of ${project} has no deployments to watch; use a deploy command.`);
      }
      await this.store.setDelivery(tx, project, delivery);
      return delivery;
    });
  }

  @Allow(readers)
  async listReleases(request: ListReleasesRequest) {
    const { project } = request;
    const { manager } = this.database;
    await this.repositoryOf(project);
    const page = readPage(request);
    const before = /^\d{1,9}$/.test(page.after ?? '') ? Number(page.after) : LARGEST_NUMBER;
    const rows = await manager.find(ReleaseRow, {
      where: { project, number: LessThan(before) },
      order: { number: 'DESC' },
      take: page.size + 1,
    });
    const { items, nextPageToken } = pageOf(rows, page, ({ number }) => String(number));
    const releases = items.map(({ release }) => release);
    return { releases, nextPageToken, nextCards: await nextCards(manager, project) };
  }

  @Allow(readers)
  getRelease(request: GetReleaseRequest) {
    return requireRelease(this.database.manager, request);
  }

  @Allow({ person: 'approver' })
  async cutRelease({ project, version }: CutReleaseRequest) {
    const given = version.trim() ? readVersion(version.trim()) : undefined;
    await this.repositoryOf(project);
    return this.change(project, async (tx, inFlight) => {
      if (inFlight) throw notNow(`${inFlight.version} is in flight; cut the next once it is over.`);
      const release = await this.store.cut(tx, project, given);
      if (release) return release;
      throw notNow(`No card of ${project} has merged since its last release; merge one first.`);
    });
  }

  @Allow({ person: 'approver' })
  settleRelease(request: SettleReleaseRequest, { name }: CallerOf<'person'>) {
    return this.change(request.project, async (tx) => {
      const release = await requireRelease(tx, request);
      if (!release.actions.includes('settle')) {
        throw notNow(`There is no deploy or rollback to settle. ${release.message}`);
      }
      return this.store.save(tx, settled(release, request.succeeded, name, Date.now()));
    });
  }

  @Allow({ person: 'approver' })
  judgeRelease(request: JudgeReleaseRequest, { name }: CallerOf<'person'>) {
    const verdict = { good: request.good, judge: name, reason: readReason(request.reason) };
    return this.change(request.project, async (tx) => {
      const release = await requireRelease(tx, request);
      if (!release.actions.includes('judge')) {
        throw notNow(`No verdict can be given now. ${release.message}`);
      }
      const warning = verdict.good && warningOf(release);
      if (warning) checkConfirmed(request.confirmed, [warning, 'A good verdict is final.']);
      if (verdict.good) await withdrawRevert(tx, revertKeyOf(release));
      return this.store.save(tx, judged(release, verdict, Date.now()));
    });
  }

  private change<T>(project: string, work: (tx: Transaction, inFlight?: Release) => Promise<T>) {
    return this.database.transaction(async (tx) => {
      if (!(await holdProject(tx, project))) throw noSuchProject(project);
      const result = await work(tx, await this.store.lock(tx, project));
      await this.scheduler.wake(tx, { project });
      return result;
    });
  }

  private async repositoryOf(project: string): Promise<RepositoryRow> {
    const repository = await this.database.manager.findOneBy(RepositoryRow, { project });
    if (repository) return repository;
    throw noSuchProject(project);
  }
}
