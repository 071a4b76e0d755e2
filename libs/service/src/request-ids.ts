import { createHash, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Database, Migration, Transaction } from '#database';
import { type Caller, Cipher } from '#identity';
import { Refusal } from '#refusal';
import { encode, type MethodDefinition } from '#rpc';
import type { Settings } from '#settings';

export const requestIdsMigration: Migration = {
  name: 'RequestIds1798702800000',
  sql: `
    CREATE TABLE request (
      id bytea PRIMARY KEY,
      content bytea NOT NULL,
      attempt uuid NOT NULL,
      held_until timestamptz NOT NULL,
      committed boolean NOT NULL DEFAULT false,
      answer bytea
    );
    CREATE INDEX ON request (held_until);`,
};

const LONGEST_ID = 200;
const POLL_MS = 50;
const HELD_UNTIL = `clock_timestamp() + $3 * interval '1 millisecond'`;

interface Call {
  rpc: string;
  method: MethodDefinition;
  request: unknown;
  caller: Caller;
}

interface Row {
  content: Buffer;
  answer: Buffer | null;
  lost: boolean;
}

const digest = (data: string | Buffer) => createHash('sha256').update(data).digest();

/** Carries out a request once, on whichever replicas its repeats arrive, and gives each its answer. */
export class RequestIds {
  /** How long repeats wait for an attempt before they take its replica for dead. */
  private readonly holdMs: number;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {
    this.holdMs = settings.REQUEST_HOLD_MS;
  }

  async once({ rpc, method, request, caller }: Call, handle: () => Promise<unknown>) {
    const { requestId } = request as { requestId: string };
    if (!requestId || !('id' in caller)) return handle();
    if (requestId.length > LONGEST_ID) {
      const sentence = `A request id has at most ${LONGEST_ID} characters; use a UUID.`;
      throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
    }
    const answer = await this.carryOut(
      JSON.stringify([caller.id, rpc, requestId]),
      digest(encode(method.requestType, request)),
      async () => encode(method.responseType, await handle()),
    );
    return method.responseType.decode(answer);
  }

  private async carryOut(name: string, content: Buffer, work: () => Promise<Buffer>) {
    const [id, attempt] = [digest(name), randomUUID()];
    // An answer may hold a token. It opens only with the request's id, which is not stored.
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

  /** Takes a new request, or one whose last attempt is over and changed nothing. */
  private async claim(id: Buffer, attempt: string, content: Buffer): Promise<boolean> {
    const claimed = await this.database.manager.query<unknown[]>(
      `INSERT INTO request (id, attempt, held_until, content) VALUES ($1, $2, ${HELD_UNTIL}, $4)
       ON CONFLICT (id) DO UPDATE SET attempt = $2, held_until = excluded.held_until, content = $4
         WHERE request.held_until <= now() AND NOT request.committed AND request.answer IS NULL
       RETURNING id`,
      [id, attempt, this.holdMs, content],
    );
    return claimed.length > 0;
  }

  private async answerTo(id: Buffer, content: Buffer): Promise<Buffer | null> {
    const [row] = await this.database.manager.query<Row[]>(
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

  /** In the work's own transaction, so that no crash and no slow attempt can make it happen twice. */
  private async markCommitted(tx: Transaction, id: Buffer, attempt: string): Promise<void> {
    const [, marked] = await tx.query<[unknown, number]>(
      `UPDATE request SET committed = true, held_until = ${HELD_UNTIL} WHERE id = $1 AND attempt = $2`,
      [id, attempt, this.holdMs],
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
