import { Injectable } from '@nestjs/common';
import { Any, IsNull, Not, Raw } from 'typeorm';
import { Outbox, topics } from '#bus';
import { Database, selectRows, type Transaction } from '#database';
import { inSpan } from '#telemetry';
import { checkJobs, OWNER } from '../checks/check-jobs.js';
import { stands } from '../checks/check-runs.js';
import { checksOfHead } from '../checks/command-checks.js';
import { CheckEntity, CheckSettingsEntity, UNDER_WAY } from '../checks/check.entity.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import type { CardWork } from './card-work.js';
import { ChangeEntity, spanOf } from './change.entity.js';
import { backportShipment, pullRequestMessage } from './pull-request-message.js';
import { isLive, latestPullOf, PullRequestEntity } from './pull-request.entity.js';
import { targetOf } from './stack.js';

/** How many pull requests the expected checks are learnt from. */
const RECENT = 5;

const fingerprint = ({ pull, checks }: CardWork) =>
  JSON.stringify([pull, checks.map(({ state }) => state)]);

/** Reads, writes and publishes cards' work. Its callers hold the project's lock. */
@Injectable()
export class CardWorkStore {
  private readonly stored = new WeakMap<CardWork, string>();

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  /** Loads the cards that have a live pull request, or an event that is not yet reconciled. */
  async load({ project, baseBranch }: RepositoryEntity) {
    const { manager } = this.database;
    const rows = await manager.query<{ card: string }[]>(
      `SELECT card FROM changes WHERE project = $1 AND revision > settled_revision
       UNION SELECT card FROM pull_requests WHERE project = $1 AND state IN ('draft', 'open')`,
      [project],
    );
    const keys = rows.map(({ card }) => card);
    // Changes are read first, so that the rows read after them are no older than their revisions.
    const changes = await selectRows(manager, ChangeEntity, 'WHERE card = ANY($1)', [keys]);
    const ofCards = 'WHERE card = ANY($1) ORDER BY number';
    const pulls = await selectRows(manager, PullRequestEntity, ofCards, [keys]);
    const latest = new Map(pulls.map((pull) => [pull.card, pull]));
    const checks = new Map([...latest.values()].map(({ number }) => [number, [] as CheckEntity[]]));
    const ofPulls = 'WHERE project = $1 AND pull_request = ANY($2) ORDER BY ordinal DESC';
    const found = await selectRows(manager, CheckEntity, ofPulls, [project, [...checks.keys()]]);
    for (const check of found) checks.get(check.pullRequest)?.push(check);

    const loaded = new Map(pulls.map((pull) => [pull.number, pull]));
    const cards: { change: ChangeEntity; work?: CardWork }[] = [];
    for (const change of changes) {
      const pull = latest.get(change.card);
      const below = pull && (await this.below(pull, loaded));
      const work = pull && {
        ...{ change, pull, below, trunk: change.baseBranch ?? baseBranch },
        earlier: pulls.filter((each) => each.card === change.card && each !== pull),
        checks: checks.get(pull.number) ?? [],
      };
      if (work) this.stored.set(work, fingerprint(work));
      cards.push({ change, work });
    }
    return { cards, settings: await manager.findOneBy(CheckSettingsEntity, { project }) };
  }

  /** Opens a draft, which takes the place of the card's closed ones. `save` publishes it. */
  async open(change: ChangeEntity, head: string, repository: RepositoryEntity): Promise<CardWork> {
    const { project, card, branch, isRevert } = change;
    const trunk = change.baseBranch ?? repository.baseBranch;
    const below = await this.below({ project, below: await this.stackedOn(change) });
    const baseBranch = targetOf(below, trunk);
    return this.database.transaction(async (tx) => {
      const number = ((await tx.maximum(PullRequestEntity, 'number', { project })) ?? 0) + 1;
      const draft = { project, number, card, branch, baseBranch, isRevert, below: below?.number };
      const seen = { head, judgedCommit: head, seenRechecks: change.rechecks };
      await tx.insert(PullRequestEntity, { ...draft, ...seen, state: 'draft' });
      const replaced = { card, state: 'closed', replacedBy: IsNull() };
      await tx.update(PullRequestEntity, replaced, { replacedBy: number });
      const pull = await tx.findOneByOrFail(PullRequestEntity, { project, number });
      const earlier = await tx.findBy(PullRequestEntity, { card, number: Not(number) });
      return { change, pull, below, trunk, earlier, checks: [] };
    });
  }

  /** Writes only if something changed. Without `settle`, the next run loads the card again. */
  async save(work: CardWork, { settle = true } = {}): Promise<void> {
    const { change, pull } = work;
    const settled = change.settledRevision === change.revision;
    if (settled && this.stored.get(work) === fingerprint(work)) return;
    await this.database.transaction(async (tx) => {
      await tx.update(PullRequestEntity, { project: pull.project, number: pull.number }, pull);
      await this.saveChecks(tx, work.checks);
      await inSpan('record pull request', spanOf(change), () => this.publish(tx, work));
      if (settle) await this.settle(change, tx);
    });
    this.stored.set(work, fingerprint(work));
  }

  /** Records that the card is reconciled up to the revision that was loaded. */
  async settle(change: ChangeEntity, manager = this.database.manager): Promise<void> {
    await manager.update(ChangeEntity, { card: change.card }, { settledRevision: change.revision });
    change.settledRevision = change.revision;
  }

  stillOpenOnForge(project: string): Promise<PullRequestEntity[]> {
    const forgePull = Raw((column) => `${column} ->> 'state' = 'open'`);
    return this.database.manager.findBy(PullRequestEntity, { project, state: 'closed', forgePull });
  }

  async noteClosedOnForge({ project, number, forgePull }: PullRequestEntity): Promise<void> {
    const closed = { forgePull: forgePull && { ...forgePull, state: 'closed' as const } };
    await this.database.manager.update(PullRequestEntity, { project, number }, closed);
  }

  /** Returns the forge's checks of the latest heads whose checks have all ended. */
  async recentForgeChecks(project: string) {
    const hosted = { project, forgePull: Not(IsNull()) };
    const pulls = await this.database.manager.find(PullRequestEntity, {
      where: [
        { ...hosted, checksState: 'passed' },
        { ...hosted, state: 'merged', checksState: Not('pending' as const) },
      ],
      order: { number: 'DESC' },
      take: RECENT,
    });
    return pulls.map(({ forgeChecks }) => forgeChecks);
  }

  /** A card's later pull requests stay stacked on the same pull request as its first one. */
  private async stackedOn({ card, stackedOn }: ChangeEntity): Promise<number | null> {
    if (!stackedOn) return null;
    const own = await latestPullOf(this.database.manager, card);
    const lower = await latestPullOf(this.database.manager, stackedOn);
    return (own?.state === 'closed' ? own.below : null) ?? lower?.number ?? null;
  }

  /** Follows replacements. It reuses a `loaded` object, so that a merge in this run is seen. */
  private async below(
    { project, below }: Pick<PullRequestEntity, 'project' | 'below'>,
    loaded?: Map<number, PullRequestEntity>,
  ): Promise<PullRequestEntity | undefined> {
    if (!below) return undefined;
    const pull =
      loaded?.get(below) ??
      (await this.database.manager.findOneByOrFail(PullRequestEntity, { project, number: below }));
    return pull.replacedBy ? this.below({ project, below: pull.replacedBy }, loaded) : pull;
  }

  /** Only adds and cancels. The results come from the dispatcher, even during a run. */
  private async saveChecks(tx: Transaction, checks: CheckEntity[]): Promise<void> {
    const queued = checks.filter(({ state }) => state === 'queued');
    await tx.createQueryBuilder().insert().into(CheckEntity).values(queued).orIgnore().execute();
    const withdrawn = checks.filter(({ state }) => state === 'cancelled').map(({ id }) => id);
    if (withdrawn.length === 0) return;
    const underWay = { id: Any(withdrawn), state: Any(UNDER_WAY) };
    await tx.update(CheckEntity, underWay, { state: 'cancelled', endTime: new Date() });
  }

  private publish(tx: Transaction, work: CardWork): void {
    const { pull } = work;
    // A result that a later check has replaced belongs in no brief and no receipt.
    const all = checksOfHead(work);
    const checks = all.filter((check) => !stands(check) || check === all.find(stands));
    const message = pullRequestMessage(pull, checks);
    if (!pull.isRevert) this.outbox.put(tx, topics.pullRequest, message, { live: isLive(pull) });
    if (pull.isBackport) {
      this.outbox.put(tx, topics.shipment, backportShipment(pull), { live: false });
    }
    const jobs = checkJobs(work, work.change);
    const wanted = { owner: OWNER, project: pull.project, card: pull.card, jobs };
    this.outbox.put(tx, topics.wantedJobs, wanted, { live: jobs.length > 0 });
  }
}
