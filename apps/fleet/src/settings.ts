import { z } from 'zod';
import type { ServiceName } from '#installation';
import {
  ageLimit,
  type Environment,
  period,
  platformSchema,
  setting,
  settingsOf,
  sizeLimit,
} from '#settings';

/** A runner's allowed projects and tags travel in the header of every call that it makes. */
export const MOST_ALLOWED = 50;

export const PROJECT_KEY = /^[A-Za-z]{1,10}$/;
export const TAG = /^[^\s\p{Cc}]{1,64}$/u;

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

export interface Pool {
  name: string;
  /** Empty means every project. */
  projects: string[];
  tags: string[];
}

export const schema = platformSchema.extend({
  RUNNER_POOLS: setting(
    declarations,
    'JSON that declares [pools](../fleet.md#pools) of runners that enrol themselves',
  ),
  'POOL_<NAME>_TOKEN': setting(
    z.string().min(32, 'expected at least 32 characters'),
    'The enrolment token of that pool, at least 32 characters',
    { secret: true },
  ),
  FORGET_RUNNER_MS: period(24 * 3_600_000, 'How long a runner from a reusable token may be gone'),
  FORGET_SWEEP_MS: period(60_000, 'How often such runners are looked for'),
  ACTIVITY_REST_MS: period(500, 'The least time between two updates of what agents are doing'),
  TRANSCRIPT_DAYS: ageLimit(90, 'How long transcripts are kept'),
  TRANSCRIPT_TOTAL_MIB: sizeLimit(5120, 'The most that all transcripts may take up'),
  TRANSCRIPT_SWEEP_MS: period(60_000, 'How often transcripts past their limits are dropped'),
});

export class FleetSettings extends settingsOf(schema) {
  readonly poolsByToken = new Map<string, Pool>();

  constructor(service: ServiceName, environment: Environment) {
    super(service, environment);
    const unique = schema.shape['POOL_<NAME>_TOKEN'].refine(
      (token) => !this.poolsByToken.has(token),
      'expected a token that no other pool has',
    );
    for (const [name, pool] of Object.entries(this.RUNNER_POOLS)) {
      const token = environment.read(
        `POOL_${name.toUpperCase().replaceAll('-', '_')}_TOKEN`,
        unique,
      );
      const projects = pool.projects.map((key) => key.toUpperCase());
      // The pool's name is always a tag, because an empty list would allow any tag.
      this.poolsByToken.set(token, { name, projects, tags: [...new Set([name, ...pool.tags])] });
    }
  }
}
