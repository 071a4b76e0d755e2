import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Database } from '#database';
import { hashToken } from '#identity';
import { Settings } from '#service';
import { MOST_ALLOWED, PROJECT_KEY, TAG } from './allowance.js';
import { RunnerRow } from './runner.entity.js';

const listOf = (form: RegExp, what: string) => {
  const error = `expected a list of up to ${MOST_ALLOWED} ${what}`;
  return z.array(z.string(error).regex(form, error), error).max(MOST_ALLOWED, error).default([]);
};

const declarations = z
  .string()
  .transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue('expected JSON, such as {"gpu": {"tags": ["cuda"], "projects": ["WEB"]}}');
      return z.NEVER;
    }
  })
  .pipe(
    z.record(
      z.string().regex(/^[a-z][a-z\d-]{0,63}$/),
      z.strictObject({
        projects: listOf(PROJECT_KEY, 'project keys'),
        tags: listOf(TAG, 'tags without spaces'),
      }),
      'expected pools by name, in lower-case letters, digits and hyphens',
    ),
  )
  .prefault('{}');

interface Pool {
  name: string;
  /** Empty, all. */
  projects: string[];
  tags: string[];
}

/** Runners that the operator declares in the settings, so that no person has to make a token. */
@Injectable()
export class Pools {
  private readonly byTokenHash = new Map<string, Pool>();

  constructor(
    private readonly database: Database,
    settings: Settings,
  ) {
    const token = z
      .string()
      .trim()
      .min(32, 'expected at least 32 characters')
      .transform(hashToken)
      .refine((hash) => !this.byTokenHash.has(hash), 'expected a token that no other pool has');
    for (const [name, pool] of Object.entries(settings.read('RUNNER_POOLS', declarations))) {
      const hash = settings.read(`POOL_${name.toUpperCase().replaceAll('-', '_')}_TOKEN`, token);
      const projects = pool.projects.map((key) => key.toUpperCase());
      // With its name the list is never empty, which would allow any tag.
      this.byTokenHash.set(hash, { name, projects, tags: [...new Set([name, ...pool.tags])] });
    }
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
