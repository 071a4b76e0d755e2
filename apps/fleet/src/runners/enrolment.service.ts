import { Injectable } from '@nestjs/common';
import { randomBytes, randomUUID } from 'node:crypto';
import type * as api from '#contracts/fleet/v1/fleet';
import { Database, type Transaction } from '#database';
import { hashToken, newToken } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { MOST_ALLOWED, PROJECT_KEY, TAG } from '../settings.js';
import { EnrolmentTokenEntity, tokenOf } from './enrolment-token.entity.js';
import { PoolsService } from './pools.service.js';
import { RunnerEntity, runnerOf } from './runner.entity.js';

const HOUR_SECONDS = 3600;
const DAY_SECONDS = 24 * HOUR_SECONDS;

/** A name may be as long as a host name. */
const NAME = /^\P{Cc}{1,255}$/u;

/** Enrols runners: exchanges an admin's token, or a pool's, for the runner's own credential. */
@Injectable()
export class EnrolmentService {
  constructor(
    private readonly database: Database,
    private readonly pools: PoolsService,
  ) {}

  async createToken(
    request: api.CreateEnrolmentTokenRequest,
    creatorId: string | null,
  ): Promise<api.EnrolmentToken> {
    const { projects, tags, reusable } = request;
    checkAllowed('project', projects, PROJECT_KEY, 'its key of one to ten letters');
    checkAllowed('tag', tags, TAG, '1 to 64 characters and no space');
    const token = newToken('enrol');
    const row: EnrolmentTokenEntity = {
      id: randomBytes(6).toString('hex'),
      hash: hashToken(token),
      projects: projects.map((key) => key.toUpperCase()),
      tags,
      expireTime: expiryOf(request),
      reusable,
      uses: 0,
      revoked: false,
      creatorId,
    };
    await this.database.transaction((tx) => tx.insert(EnrolmentTokenEntity, row));
    return tokenOf(row, token);
  }

  async listTokens(
    request: api.ListEnrolmentTokensRequest,
  ): Promise<api.ListEnrolmentTokensResponse> {
    const page = readPage(request);
    const rows = await this.database.manager
      .createQueryBuilder(EnrolmentTokenEntity, 'token')
      .where('NOT revoked AND expire_time > now() AND (reusable OR uses = 0)')
      .andWhere('id > :after', { after: page.after ?? '' })
      .orderBy('id')
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, ({ id }) => id);
    return { tokens: items.map((row) => tokenOf(row)), nextPageToken };
  }

  async revokeToken(id: string): Promise<void> {
    const { manager } = this.database;
    if ((await manager.update(EnrolmentTokenEntity, { id }, { revoked: true })).affected) return;
    const sentence = 'No enrolment token has this id; `yardmaster runner token list` shows them.';
    throw new Refusal('NOT_FOUND', 'NO_TOKEN', sentence);
  }

  async enrol(request: api.EnrolRequest): Promise<api.EnrolResponse> {
    const name = request.name.trim();
    if (!NAME.test(name)) {
      const sentence = 'A runner needs a name of 1 to 255 characters on one line; give it one.';
      throw new Refusal('INVALID_ARGUMENT', 'NAME', sentence);
    }
    return this.database.transaction(async (tx) => {
      const hash = hashToken(request.token.trim());
      const pool = this.pools.withToken(hash);
      const { projects, tags, reusable } = pool
        ? { ...pool, reusable: true }
        : await redeem(tx, hash);
      const credential = newToken('runner');
      const runner: RunnerEntity = {
        id: randomUUID(),
        name: await freeName(tx, name),
        credentialHash: hashToken(credential),
        allowedProjects: projects,
        allowedTags: tags,
        pool: pool?.name ?? null,
        ephemeral: reusable,
        draining: false,
        connected: false,
        changeTime: new Date(),
        advertisement: null,
      };
      await tx.insert(RunnerEntity, runner);
      return { runner: runnerOf(runner), credential };
    });
  }
}

/** Machines often share a host name, but pages and messages identify a runner by its name alone. */
async function freeName(tx: Transaction, wanted: string): Promise<string> {
  await tx.lock('runner names');
  const rows = await tx.query<{ name: string }[]>(
    'SELECT name FROM runner WHERE starts_with(lower(name), lower($1))',
    [wanted],
  );
  const taken = new Set(rows.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}-${number}`;
  return name;
}

async function redeem(tx: Transaction, hash: string): Promise<EnrolmentTokenEntity> {
  const lock = { mode: 'pessimistic_write' } as const;
  const token = await tx.findOne(EnrolmentTokenEntity, { where: { hash }, lock });
  if (!token) throw refused('WRONG_TOKEN', 'is not one that this server made');
  if (token.revoked) throw refused('REVOKED_TOKEN', 'has been revoked');
  if (token.uses > 0 && !token.reusable) {
    throw refused('USED_TOKEN', 'has already enrolled a runner');
  }
  if (token.expireTime <= new Date()) throw refused('EXPIRED_TOKEN', 'has expired');
  await tx.update(EnrolmentTokenEntity, token.id, { uses: token.uses + 1 });
  return token;
}

function expiryOf({ reusable, lifetimeSeconds }: api.CreateEnrolmentTokenRequest): Date {
  const seconds = lifetimeSeconds ?? (reusable ? 30 * DAY_SECONDS : HOUR_SECONDS);
  if (seconds > 0 && seconds <= 365 * DAY_SECONDS) return new Date(Date.now() + seconds * 1000);
  const sentence = 'A token lasts from one second to 365 days; choose a lifetime between these.';
  throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
}

function checkAllowed(what: string, values: string[], form: RegExp, remedy: string): void {
  if (values.length > MOST_ALLOWED) {
    const sentence = `A token names at most ${MOST_ALLOWED} ${what}s; name fewer, or none to allow all.`;
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  const wrong = values.find((value) => !form.test(value));
  if (wrong === undefined) return;
  const sentence = `"${wrong.slice(0, 80)}" cannot name a ${what}; use ${remedy}.`;
  throw new Refusal('INVALID_ARGUMENT', what.toUpperCase(), sentence);
}

function refused(reason: string, cause: string): Refusal {
  const sentence = `This enrolment token ${cause}; an admin can make a new one with \`yardmaster runner token\`.`;
  return new Refusal('UNAUTHENTICATED', reason, sentence);
}
