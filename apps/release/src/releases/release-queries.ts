import type { EntityManager } from 'typeorm';
import { Delivery, type Release, ReleaseCard } from '#contracts/release/v1/release';
import { Refusal } from '#refusal';
import { isOver } from './release-state.js';
import { DeliveryEntity, ReleaseEntity } from './release.entity.js';

const DEFAULT_DELIVERY = Delivery.create({ cadence: 'merge', method: 'none', judge: 'agent' });

/** The pull requests of project $1 that the next release will hold. */
export const UNRELEASED = `pull_requests.project = $1 AND state = 'merged'
  AND NOT pull_requests.is_revert AND NOT is_backport AND release IS NULL`;

export async function readDelivery(manager: EntityManager, project: string): Promise<Delivery> {
  return (await manager.findOneBy(DeliveryEntity, { project }))?.delivery ?? DEFAULT_DELIVERY;
}

export async function latestRelease(manager: EntityManager, project: string, state?: string) {
  const where = { project, ...(state && { state }) };
  return (await manager.findOne(ReleaseEntity, { where, order: { number: 'DESC' } }))?.release;
}

export async function releaseInFlight(manager: EntityManager, project: string) {
  const latest = await latestRelease(manager, project);
  return latest && !isOver(latest) ? latest : undefined;
}

/** Whether a release is in flight, or a merged card waits for one. */
export async function hasReleaseWork(manager: EntityManager, project: string): Promise<boolean> {
  const rows = await manager.query<unknown[]>(
    `SELECT WHERE EXISTS (SELECT FROM pull_requests WHERE ${UNRELEASED})
         OR EXISTS (SELECT FROM releases WHERE project = $1 AND state NOT IN ('released', 'reverted'))`,
    [project],
  );
  return rows.length > 0;
}

export async function requireRelease(
  manager: EntityManager,
  { project, version }: Pick<Release, 'project' | 'version'>,
): Promise<Release> {
  const row = await manager.findOneBy(ReleaseEntity, { project, version });
  if (row) return row.release;
  const sentence = `${project} has no release "${version}"; \`yardmaster release list ${project}\` shows them.`;
  throw new Refusal('NOT_FOUND', 'NO_RELEASE', sentence);
}

export async function nextCards(manager: EntityManager, project: string): Promise<ReleaseCard[]> {
  const rows = await manager.query<Partial<ReleaseCard>[]>(
    `SELECT card, title, number AS "pullRequest", pull_requests.branch,
            judged_commit AS "judgedCommit", merged_commit AS "mergedCommit"
       FROM pull_requests JOIN changes USING (card)
      WHERE ${UNRELEASED} ORDER BY merge_time, number`,
    [project],
  );
  return rows.map((row) => ReleaseCard.create(row));
}
