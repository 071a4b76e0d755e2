import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { createHash, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { from, lastValueFrom } from 'rxjs';
import { Database, type Transaction } from '#database';
import { Cipher } from '#identity';
import { Refusal } from '#refusal';
import { encode, type MethodDefinition } from '#rpc';
import { Settings } from '#settings';
import { callerOf, callOf, rpcOf } from './call.js';

const LONGEST_ID = 200;
const POLL_MS = 50;
const HELD_UNTIL = `clock_timestamp() + $3 * interval '1 millisecond'`;

interface StoredRequest {
  content: Buffer;
  answer: Buffer | null;
  lost: boolean;
}

const digest = (data: string | Buffer) => createHash('sha256').update(data).digest();

/** Marks a handler that stores the request's id with what it creates, and so detects repeats itself. */
export const StoresRequestId = Reflector.createDecorator<void, true>({ transform: () => true });

/** Every other handler whose request has an id runs behind the interceptor. */
export function needsIdempotency({ requestType }: MethodDefinition, handler: object): boolean {
  const takesId = 'requestId' in (requestType.create() as object);
  return takesId && !Reflect.hasMetadata(StoresRequestId.KEY, handler);
}

/** Runs a request once, on whichever replicas its repeats arrive, and gives each the same answer. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>) {
    return from(this.once(context, () => lastValueFrom(next.handle())));
  }

  private async once(context: ExecutionContext, handle: () => Promise<unknown>) {
    const { name: rpc, method } = rpcOf(context);
    const { request, metadata } = callOf(context.getArgs());
    const caller = callerOf(metadata);
    const { requestId } = request as { requestId: string };
    if (!requestId || !('id' in caller)) return handle();
    if (requestId.length > LONGEST_ID) {
      const sentence = `A request id has at most ${LONGEST_ID} characters; use a UUID.`;
      throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
    }
    const answer = await this.runOrReplay(
      JSON.stringify([caller.id, rpc, requestId]),
      digest(encode(method.requestType, request)),
      async () => encode(method.responseType, await handle()),
    );
    return method.responseType.decode(answer);
  }

  private async runOrReplay(name: string, content: Buffer, work: () => Promise<Buffer>) {
    const [id, attempt] = [digest(name), randomUUID()];
    // An answer may hold a token, so it is encrypted with the request's id, which is not stored.
    const cipher = new Cipher(this.settings.ENCRYPTION_KEY + name);

    while (!(await this.claim(id, attempt, content))) {
      const answer = await this.answerTo(id, content);
      if (answer) return Buffer.from(cipher.decrypt(answer, 'answer'), 'base64');
      await setTimeout(POLL_MS);
    }
    const answer = await this.database
      .beforeEachCommit((tx) => this.markCommitted(tx, id, attempt), work)
      .catch(async (error: unknown) => {
        await this.release(id, attempt);
        throw error;
      });
    await this.database.manager.query(
      'UPDATE request SET answer = $3 WHERE id = $1 AND attempt = $2',
      [id, attempt, cipher.encrypt(answer.toString('base64'), 'answer')],
    );
    return answer;
  }

  /** Claims a new request, or one whose last attempt has timed out or failed without committing. */
  private async claim(id: Buffer, attempt: string, content: Buffer): Promise<boolean> {
    const claimed = await this.database.manager.query<unknown[]>(
      `INSERT INTO request (id, attempt, held_until, content) VALUES ($1, $2, ${HELD_UNTIL}, $4)
       ON CONFLICT (id) DO UPDATE SET attempt = $2, held_until = excluded.held_until, content = $4
         WHERE request.held_until <= now() AND NOT request.committed AND request.answer IS NULL
       RETURNING id`,
      [id, attempt, this.settings.REQUEST_HOLD_MS, content],
    );
    return claimed.length > 0;
  }

  private async answerTo(id: Buffer, content: Buffer): Promise<Buffer | null> {
    const [row] = await this.database.manager.query<StoredRequest[]>(
      'SELECT content, answer, committed AND held_until <= now() AS lost FROM request WHERE id = $1',
      [id],
    );
    if (row && !row.content.equals(content)) {
      const sentence = 'This request id came with other fields before; give each request its own.';
      throw new Refusal('INVALID_ARGUMENT', 'REQUEST_ID', sentence);
    }
    if (row?.lost && !row.answer) {
      const sentence =
        'This request has taken effect, but its answer was lost; read what it changed.';
      throw new Refusal('ALREADY_EXISTS', 'ANSWER_LOST', sentence);
    }
    return row?.answer ?? null;
  }

  /**
   * Fencing: this runs in the work's own transaction, and fails it if a repeat has claimed the
   * request since. So neither a crash nor a slow attempt can make the work happen twice.
   */
  private async markCommitted(tx: Transaction, id: Buffer, attempt: string): Promise<void> {
    const [, marked] = await tx.query<[unknown, number]>(
      `UPDATE request SET committed = true, held_until = ${HELD_UNTIL} WHERE id = $1 AND attempt = $2`,
      [id, attempt, this.settings.REQUEST_HOLD_MS],
    );
    if (marked > 0) return;
    const sentence = 'A repeat of this request has overtaken it; send it again for the answer.';
    throw new Refusal('UNAVAILABLE', 'OVERTAKEN', sentence);
  }

  private async release(id: Buffer, attempt: string): Promise<void> {
    await this.database.manager.query(
      'UPDATE request SET held_until = now() WHERE id = $1 AND attempt = $2',
      [id, attempt],
    );
  }
}
