import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { Database } from '#database';
import { type CallerOf, hashToken } from '#identity';
import { Refusal } from '#refusal';
import { ROLES_OF_PERSON } from '../people/person-queries.js';
import { GatewaySettings } from '../settings.js';

const SIGNED_IN = `EXISTS (
  SELECT FROM login WHERE login.person_id = person.id AND login.expire_time > now())`;

/**
 * The SQL condition under which a `person` may use their chat. With single sign-on they need a
 * login, because the provider may have removed them. An operator with no account there is exempt.
 */
export function mayUseChat(settings: GatewaySettings): string {
  const exempt = settings.OIDC_ISSUER ? 'subject IS NULL AND operator' : 'subject IS NULL';
  return `NOT deactivated AND (${exempt} OR ${SIGNED_IN})`;
}

/** Stores which private chat belongs to which person, and the one-time codes that link them. */
@Injectable()
export class ChatLinkService {
  constructor(
    private readonly database: Database,
    private readonly settings: GatewaySettings,
  ) {}

  /** The name is stored because only the polling replica learns it from Telegram. */
  async botName(): Promise<string | undefined> {
    return (await this.first<{ username: string }>('SELECT username FROM telegram_bot'))?.username;
  }

  async setBotName(username: string): Promise<void> {
    await this.database.manager.query(
      `INSERT INTO telegram_bot (username) VALUES ($1)
       ON CONFLICT (only_row) DO UPDATE SET username = $1`,
      [username],
    );
  }

  /** The code is shorter than other tokens, since a t.me link carries at most 64 characters. */
  async createCode(person: string, expireTime: Date): Promise<string> {
    const code = randomBytes(16).toString('hex');
    await this.database.manager.query(
      `INSERT INTO telegram_code (person_id, code_hash, expire_time) VALUES ($1, $2, $3)
       ON CONFLICT (person_id) DO UPDATE SET code_hash = $2, expire_time = $3`,
      [person, hashToken(code), expireTime],
    );
    return code;
  }

  async voidCode(code: string): Promise<void> {
    const sql = 'DELETE FROM telegram_code WHERE code_hash = $1';
    await this.database.manager.query(sql, [hashToken(code)]);
  }

  /** Replaces the chat that the code's maker had before, and returns their name. */
  link(code: string, chat: number, account: string): Promise<string> {
    return this.database.transaction(async (tx) => {
      const [person] = await tx.query<{ id: string; name: string }[]>(
        `WITH used AS (
           DELETE FROM telegram_code WHERE code_hash = $1 AND expire_time > $2 RETURNING person_id)
         SELECT id, name FROM person JOIN used ON person_id = id`,
        [hashToken(code), new Date()],
      );
      if (!person) {
        const sentence =
          'This code has been used or has expired; get another from the account menu of the board.';
        throw new Refusal('NOT_FOUND', 'BAD_CODE', sentence);
      }
      const earlier = 'DELETE FROM telegram_link WHERE person_id = $1 AND chat <> $2';
      await tx.query(earlier, [person.id, chat]);
      const linked = await tx.query<unknown[]>(
        `INSERT INTO telegram_link (chat, person_id, account) VALUES ($1, $2, $3)
         ON CONFLICT (chat) DO UPDATE SET account = $3 WHERE telegram_link.person_id = $2
         RETURNING 1`,
        [chat, person.id, account],
      );
      if (linked.length > 0) return person.name;
      const sentence = 'This chat is linked to somebody else; send /unlink, then the code again.';
      throw new Refusal('ALREADY_EXISTS', 'CHAT_TAKEN', sentence);
    });
  }

  async unlink(person: string, manager = this.database.manager): Promise<void> {
    await manager.query(
      `WITH code AS (DELETE FROM telegram_code WHERE person_id = $1)
       DELETE FROM telegram_link WHERE person_id = $1`,
      [person],
    );
  }

  async accountOf(person: string): Promise<string | undefined> {
    const sql = 'SELECT account FROM telegram_link WHERE person_id = $1';
    return (await this.first<{ account: string }>(sql, person))?.account;
  }

  /** Returns the chat's person with their current roles, if they may still use Telegram. */
  personIn(chat: number): Promise<CallerOf<'person'> | undefined> {
    return this.first(
      `SELECT 'person' AS kind, id, name, admin, 'telegram' AS login, ${ROLES_OF_PERSON} AS roles
         FROM telegram_link JOIN person ON id = person_id
        WHERE chat = $1 AND ${mayUseChat(this.settings)}`,
      chat,
    );
  }

  private async first<T>(sql: string, ...values: unknown[]): Promise<T | undefined> {
    return (await this.database.manager.query<T[]>(sql, values))[0];
  }
}
