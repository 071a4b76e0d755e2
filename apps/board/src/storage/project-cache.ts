import { LRUCache } from 'lru-cache';
import type { EntityManager } from 'typeorm';
import { selectRows, type Transaction } from '#database';
import { noSuchProject } from '#service';
import { ProjectEntity } from './project.entity.js';

type Revision = Pick<ProjectEntity, 'version' | 'lastCard'>;

const REVISION = 'SELECT version, last_card AS "lastCard" FROM projects WHERE key = $1';

/**
 * Caches projects by version. Every command needs its project, whose workflow is larger than all
 * else that it reads. The copies share their workflow, so nobody may change one in place.
 */
export class ProjectCache {
  private readonly known = new LRUCache<string, ProjectEntity>({ max: 200 });

  /** Do not call this in a transaction that has changed the project, since that may roll back. */
  async read(db: EntityManager, key: string): Promise<ProjectEntity> {
    const { stored, copy } = await this.atRevision(db, key, REVISION);
    this.known.set(key, stored);
    return copy;
  }

  async lock(tx: Transaction, key: string): Promise<ProjectEntity> {
    const { stored, copy } = await this.atRevision(tx, key, `${REVISION} FOR NO KEY UPDATE`);
    // Cache only after the commit: a rollback would let another change reuse this version.
    tx.afterCommit(() => void this.known.set(key, stored));
    return copy;
  }

  private async atRevision(db: EntityManager, key: string, sql: string) {
    const [revision] = await db.query<Revision[]>(sql, [key]);
    if (!revision) throw noSuchProject(key);
    let stored = this.known.get(key);
    if (stored?.version !== revision.version) {
      [stored] = await selectRows(db, ProjectEntity, 'WHERE key = $1', [key]);
    }
    const copy = Object.assign(new ProjectEntity(), stored, { lastCard: revision.lastCard });
    return { stored, copy };
  }
}
