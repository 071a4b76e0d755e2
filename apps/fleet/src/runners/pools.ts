import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { Database } from '#database';
import { hashToken } from '#identity';
import { FleetSettings, type Pool } from '../settings.js';
import { RunnerRow } from './runner.entity.js';

/** Runners that the operator declares in the settings, so that no person has to make a token. */
@Injectable()
export class Pools {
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
   * Gives a runner its pool's present limits, since in an upgrade it may have enrolled under the
   * old ones. It keeps its old tags, which it goes on offering while it drains.
   */
  async align(runner: RunnerRow): Promise<RunnerRow> {
    const pool = [...this.byTokenHash.values()].find(({ name }) => name === runner.pool);
    if (!pool) return runner;
    const allowedTags = [...new Set([...runner.allowedTags, ...pool.tags])];
    const limits = { allowedProjects: pool.projects, allowedTags };
    const aligned = Object.assign(new RunnerRow(), runner, limits);
    if (!isDeepStrictEqual(aligned, runner)) {
      await this.database.manager.update(RunnerRow, runner.id, limits);
    }
    return aligned;
  }
}
