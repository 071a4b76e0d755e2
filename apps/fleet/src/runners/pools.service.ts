import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { Database } from '#database';
import { hashToken } from '#identity';
import { FleetSettings, type Pool } from '../settings.js';
import { RunnerEntity } from './runner.entity.js';

/** Runners that the operator declares in the settings, so that no person has to make a token. */
@Injectable()
export class PoolsService {
  private readonly byTokenHash = new Map<string, Pool>();

  constructor(
    private readonly database: Database,
    settings: FleetSettings,
  ) {
    for (const [token, pool] of settings.poolsByToken) this.byTokenHash.set(hashToken(token), pool);
  }

  withToken(hash: string): Pool | undefined {
    return this.byTokenHash.get(hash);
  }

  /**
   * Gives a runner its pool's current limits, since during an upgrade it may have enrolled under
   * the old ones. The runner keeps its old tags, which it still advertises while it drains.
   */
  async applyLimits(runner: RunnerEntity): Promise<RunnerEntity> {
    const pool = [...this.byTokenHash.values()].find(({ name }) => name === runner.pool);
    if (!pool) return runner;
    const allowedTags = [...new Set([...runner.allowedTags, ...pool.tags])];
    const limits = { allowedProjects: pool.projects, allowedTags };
    const updated = Object.assign(new RunnerEntity(), runner, limits);
    if (!isDeepStrictEqual(updated, runner)) {
      await this.database.manager.update(RunnerEntity, runner.id, limits);
    }
    return updated;
  }
}
