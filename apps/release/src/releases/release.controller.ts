import { LessThan } from 'typeorm';
import * as api from '#contracts/release/v1/release';
import { Database, type Transaction } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { checkConfirmed, Refusal } from '#refusal';
import { Allow, type Handlers, noSuchProject, readers, Serves } from '#service';
import { isHosted } from '../forges/forge.js';
import { withdrawRevert } from '../merge-train/revert.js';
import { ForgesService } from '../repositories/forges.service.js';
import { lockAgainstRemoval } from '../repositories/project-locks.js';
import { requireRepository } from '../repositories/repository.entity.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { nextCards, readDelivery, requireRelease } from './release-queries.js';
import { judged, settled } from './release-state.js';
import { ReleaseStore } from './release-store.service.js';
import { warningOf } from './release-text.js';
import { readReason, readVersion, updatedDelivery } from './release-validation.js';
import { ReleaseEntity } from './release.entity.js';
import { revertKeyOf } from './revert.service.js';

const LARGEST_NUMBER = 2 ** 31 - 1;

const notNow = (sentence: string) => new Refusal('FAILED_PRECONDITION', 'NOT_NOW', sentence);

@Serves(api.ReleaseServiceDefinition)
export class ReleaseController implements Handlers<api.ReleaseServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly store: ReleaseStore,
    private readonly wakeups: WakeupsService,
    private readonly forges: ForgesService,
  ) {}

  @Allow(readers)
  async getDelivery({ project }: api.GetDeliveryRequest) {
    await requireRepository(this.database.manager, project);
    return readDelivery(this.database.manager, project);
  }

  @Allow({ person: 'owner' })
  async updateDelivery(request: api.UpdateDeliveryRequest) {
    const { project } = request;
    const repository = await requireRepository(this.database.manager, project);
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
  async listReleases(request: api.ListReleasesRequest) {
    const { project } = request;
    const { manager } = this.database;
    await requireRepository(manager, project);
    const page = readPage(request);
    const before = /^\d{1,9}$/.test(page.after ?? '') ? Number(page.after) : LARGEST_NUMBER;
    const rows = await manager.find(ReleaseEntity, {
      where: { project, number: LessThan(before) },
      order: { number: 'DESC' },
      take: page.size + 1,
    });
    const { items, nextPageToken } = pageOf(rows, page, ({ number }) => String(number));
    const releases = items.map(({ release }) => release);
    return { releases, nextPageToken, nextCards: await nextCards(manager, project) };
  }

  @Allow(readers)
  getRelease(request: api.GetReleaseRequest) {
    return requireRelease(this.database.manager, request);
  }

  @Allow({ person: 'approver' })
  async cutRelease({ project, version }: api.CutReleaseRequest) {
    const given = version.trim() ? readVersion(version.trim()) : undefined;
    await requireRepository(this.database.manager, project);
    return this.change(project, async (tx, inFlight) => {
      if (inFlight) throw notNow(`${inFlight.version} is in flight; cut the next once it is over.`);
      const release = await this.store.cut(tx, project, given);
      if (release) return release;
      throw notNow(`No card of ${project} has merged since its last release; merge one first.`);
    });
  }

  @Allow({ person: 'approver' })
  settleRelease(request: api.SettleReleaseRequest, { name }: CallerOf<'person'>) {
    return this.change(request.project, async (tx) => {
      const release = await requireRelease(tx, request);
      if (!release.actions.includes('settle')) {
        throw notNow(`There is no deploy or rollback to settle. ${release.message}`);
      }
      return this.store.save(tx, settled(release, request.succeeded, name, Date.now()));
    });
  }

  @Allow({ person: 'approver' })
  judgeRelease(request: api.JudgeReleaseRequest, { name }: CallerOf<'person'>) {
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

  private change<T>(
    project: string,
    work: (tx: Transaction, inFlight?: api.Release) => Promise<T>,
  ) {
    return this.database.transaction(async (tx) => {
      if (!(await lockAgainstRemoval(tx, project))) throw noSuchProject(project);
      const result = await work(tx, await this.store.lock(tx, project));
      await this.wakeups.wake(tx, { project });
      return result;
    });
  }
}
