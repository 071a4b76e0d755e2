import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Outbox, topics } from '#bus';
import { type Delivery, Release } from '#contracts/release/v1/release';
import type { Transaction } from '#database';
import { Refusal } from '#refusal';
import { encode } from '#rpc';
import { CheckSettingsEntity } from '../checks/check.entity.js';
import {
  latestRelease,
  nextCards,
  readDelivery,
  releaseInFlight,
  UNRELEASED,
} from './release-queries.js';
import { actionsOf, advanced, isOver } from './release-state.js';
import { messageOf, notesOf, warningOf } from './release-text.js';
import { versionAfter } from './release-validation.js';
import { DeliveryEntity, ReleaseEntity } from './release.entity.js';
import { shipmentOf, waitingShipment } from './shipments.js';
import { leadCardOf, OWNER, stepJobs } from './step-jobs.js';

/**
 * Writes and publishes releases. A step and the request for its job are committed together, and a
 * job runs only once, so no crash causes a second deploy.
 */
@Injectable()
export class ReleaseStore {
  constructor(private readonly outbox: Outbox) {}

  /** Call this first. The advisory lock lasts as long as the transaction. */
  async lock(tx: Transaction, project: string): Promise<Release | undefined> {
    await tx.lock(`releases of ${project}`);
    return releaseInFlight(tx, project);
  }

  async setDelivery(tx: Transaction, project: string, delivery: Delivery): Promise<void> {
    await tx.upsert(DeliveryEntity, { project, delivery }, ['project']);
    await tx.query(`UPDATE pull_requests SET announced = false WHERE ${UNRELEASED}`, [project]);
  }

  /** Begins the next release, unless there is no card for it. */
  async cut(tx: Transaction, project: string, version?: string): Promise<Release | undefined> {
    const cards = await nextCards(tx, project);
    if (cards.length === 0) return undefined;
    const delivery = await readDelivery(tx, project);
    const latest = await latestRelease(tx, project);
    const previous = await latestRelease(tx, project, 'released');
    const number = (latest?.number ?? 0) + 1;
    await tx.query(
      'UPDATE pull_requests SET release = $2 WHERE project = $1 AND number = ANY($3)',
      [project, number, cards.map(({ pullRequest }) => pullRequest)],
    );
    const release = Release.create({
      project,
      number,
      version: await this.freeVersion(tx, project, version, latest?.version),
      commit: delivery.method === 'none' ? cards.at(-1)?.mergedCommit : '',
      cards,
      notes: notesOf(cards),
      delivery,
      previousVersion: previous?.version,
      previousCommit: previous?.commit,
      createTime: new Date(),
    });
    return this.save(tx, release);
  }

  /** Advances a release and stores it. Nothing is written if the result equals `before`. */
  async save(tx: Transaction, changed: Release, before?: Release): Promise<Release> {
    const release = advanced(changed, Date.now(), randomUUID());
    if (release.state !== changed.state) release.problem = undefined;
    release.message = messageOf(release);
    release.actions = actionsOf(release);
    release.warning = release.actions.includes('judge') ? warningOf(release) : undefined;
    if (before && encode(Release, before).equals(encode(Release, release))) return release;

    const { project, number, version, state } = release;
    const row = { project, number, version, state, release };
    await tx.upsert(ReleaseEntity, row, ['project', 'number']);
    await this.publishShipments(tx, release);
    if (release.steps.length > 0) await this.publishJobs(tx, release);
    return release;
  }

  /** Tells the board of merged cards that have to wait for their release. */
  async announce(tx: Transaction, project: string, delivery: Delivery): Promise<void> {
    const merged = await tx.query<{ project: string; card: string; branch: string }[]>(
      `WITH told AS (
         UPDATE pull_requests SET announced = true WHERE ${UNRELEASED} AND NOT announced RETURNING *)
       SELECT project, card, branch FROM told ORDER BY number`,
      [project],
    );
    for (const card of merged) {
      this.outbox.put(tx, topics.shipment, waitingShipment(card, delivery), { live: true });
    }
  }

  private async freeVersion(tx: Transaction, project: string, given?: string, latest?: string) {
    let version = given ?? versionAfter(latest);
    while (await tx.existsBy(ReleaseEntity, { project, version })) {
      const sentence = `${project} has had a release ${version}; choose another version.`;
      if (given) throw new Refusal('ALREADY_EXISTS', 'VERSION_TAKEN', sentence);
      version = versionAfter(version);
    }
    return version;
  }

  /** Skips a card that has merged again since, because its shipment follows the later work. */
  private async publishShipments(tx: Transaction, release: Release): Promise<void> {
    const rows = await tx.query<{ number: number }[]>(
      `SELECT max(number) AS number FROM pull_requests
        WHERE card = ANY($1) AND state = 'merged' GROUP BY card`,
      [release.cards.map(({ card }) => card)],
    );
    const current = new Set(rows.map(({ number }) => number));
    const live = !isOver(release);
    for (const card of release.cards.filter(({ pullRequest }) => current.has(pullRequest))) {
      this.outbox.put(tx, topics.shipment, shipmentOf(release, card), { live });
    }
  }

  private async publishJobs(tx: Transaction, release: Release): Promise<void> {
    const { project } = release;
    const settings = await tx.findOneBy(CheckSettingsEntity, { project });
    const jobs = stepJobs(release, settings?.setupCommand ?? '');
    const wanted = { owner: OWNER, project, card: leadCardOf(release), jobs };
    this.outbox.put(tx, topics.wantedJobs, wanted, { live: jobs.length > 0 });
  }
}
