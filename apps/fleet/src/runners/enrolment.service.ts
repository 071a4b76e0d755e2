import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type {
  CreateEnrolmentTokenRequest,
  EnrolmentToken,
  EnrolRequest,
  EnrolResponse,
} from '#contracts/fleet/v1/fleet';
import { Database } from '#database';
import { hashToken, newToken } from '#identity';
import { Refusal } from '#rpc';
import { EnrolmentTokenRow } from './enrolment-token.entity.js';
import { runnerOf, RunnerRow } from './runner.entity.js';

const TOKEN_LIFETIME_MS = 3_600_000;

/** Both lists travel in the header of every call that the runner makes. */
const MOST_ALLOWED = 50;

const PROJECT_KEY = /^[A-Za-z]{1,10}$/;
const TAG = /^[^\s\p{Cc}]{1,64}$/u;
/** As long as a host name can be. */
const NAME = /^\P{Cc}{1,255}$/u;

/** How a machine joins: an admin's token is traded, once, for the runner's own credential. */
@Injectable()
export class Enrolment {
  constructor(private readonly database: Database) {}

  async createToken({ projects, tags }: CreateEnrolmentTokenRequest): Promise<EnrolmentToken> {
    checkAllowed('project', projects, PROJECT_KEY, 'its key of one to ten letters');
    checkAllowed('tag', tags, TAG, '1 to 64 characters and no space');
    const token = newToken('enrol');
    const expireTime = new Date(Date.now() + TOKEN_LIFETIME_MS);
    await this.database.manager.insert(EnrolmentTokenRow, {
      hash: hashToken(token),
      projects: projects.map((key) => key.toUpperCase()),
      tags,
      expireTime,
      used: false,
    });
    return { token, expireTime };
  }

  async enrol(request: EnrolRequest): Promise<EnrolResponse> {
    const name = request.name.trim();
    if (!NAME.test(name)) {
      const sentence = 'A runner needs a name of 1 to 255 characters on one line; give it one.';
      throw new Refusal('INVALID_ARGUMENT', 'NAME', sentence);
    }
    return this.database.transaction(async (tx) => {
      const hash = hashToken(request.token.trim());
      const lock = { mode: 'pessimistic_write' } as const;
      const token = await tx.findOne(EnrolmentTokenRow, { where: { hash }, lock });
      if (!token) throw refused('WRONG_TOKEN', 'is not one that this server made');
      if (token.used) throw refused('USED_TOKEN', 'has already enrolled a runner');
      if (token.expireTime <= new Date()) throw refused('EXPIRED_TOKEN', 'expired after an hour');

      const credential = newToken('runner');
      const runner: RunnerRow = {
        id: randomUUID(),
        name,
        credentialHash: hashToken(credential),
        allowedProjects: token.projects,
        allowedTags: token.tags,
        connected: false,
        advertisement: null,
      };
      await tx.update(EnrolmentTokenRow, hash, { used: true });
      await tx.insert(RunnerRow, runner);
      return { runner: runnerOf(runner), credential };
    });
  }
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
