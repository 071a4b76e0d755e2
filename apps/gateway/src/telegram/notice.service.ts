import { Injectable } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import { Need } from '#contracts/board/v1/card';
import { Database, type Transaction } from '#database';
import { type Role, ROLES } from '#identity';
import { encode } from '#rpc';
import { GatewaySettings } from '../settings.js';
import { mayUseChat } from './chat-link.service.js';

/** One chat's notification of one need. It is a single message, edited as the need changes. */
export interface Notice {
  id: string;
  chat: number;
  need: Need;
  gone: boolean;
  revision: number;
  /** Null until the message has been sent. */
  messageId: number | null;
}

/** Queues notices in Postgres, so that a Telegram outage neither loses one nor blocks the bus. */
@Injectable()
export class NoticeService extends EventEmitter<{ due: [] }> {
  constructor(
    private readonly database: Database,
    private readonly settings: GatewaySettings,
  ) {
    super();
  }

  /** Makes a card's notices match what it needs now. */
  async note(tx: Transaction, need: Need): Promise<void> {
    const gist = deduplicationKey(need);
    tx.afterCommit(() => void this.emit('due'));
    await tx.query(
      `UPDATE telegram_notice SET gone_time = now(), revision = revision + 1
        WHERE card = $1 AND gone_time IS NULL AND gist <> $2`,
      [need.card, gist],
    );
    if (!need.reason) return;
    await tx.query(
      `INSERT INTO telegram_notice AS notice (chat, card, gist, need)
       SELECT chat, $1, $2, $3 FROM telegram_link link JOIN person ON id = link.person_id
         LEFT JOIN membership ON membership.person_id = id AND project = $4
        WHERE (admin OR role = ANY ($5::text[])) AND ${mayUseChat(this.settings)} FOR KEY SHARE OF link
       ON CONFLICT (card, chat) WHERE gone_time IS NULL
       DO UPDATE SET need = $3, revision = notice.revision + 1 WHERE notice.need <> $3`,
      [need.card, gist, Buffer.from(encode(Need, need)), need.project, rolesFrom(need.role)],
    );
  }

  /** Returns the oldest notice whose message is missing or out of date. */
  nextDue() {
    return this.find('shown_revision < revision ORDER BY id');
  }

  /** Records the revision that was sent. A notice that has changed meanwhile stays due. */
  async shown({ id, revision }: Notice, messageId: number | null): Promise<void> {
    const sql = 'UPDATE telegram_notice SET shown_revision = $2, message_id = $3 WHERE id = $1';
    await this.database.manager.query(sql, [id, revision, messageId]);
  }

  withId(chat: number, id: string) {
    return this.find('chat = $1 AND id = $2', chat, id);
  }

  inMessage(chat: number, messageId: number) {
    return this.find('chat = $1 AND message_id = $2 ORDER BY id DESC', chat, messageId);
  }

  private async find(where: string, ...values: unknown[]): Promise<Notice | undefined> {
    const [row] = await this.database.manager.query<(Omit<Notice, 'need'> & { need: Buffer })[]>(
      `SELECT id, chat::float8, need, gone_time IS NOT NULL AS gone, revision,
              message_id AS "messageId"
         FROM telegram_notice WHERE ${where} LIMIT 1`,
      values,
    );
    return row && { ...row, need: Need.decode(row.need) };
  }
}

/** Needs with the same key (the column `gist`) share a message, even if their wording differs. */
function deduplicationKey({ reason, question, commit }: Need): string {
  return reason && (question?.id ?? `${reason} ${commit ?? ''}`);
}

function rolesFrom(least: string): Role[] {
  return ROLES.slice(ROLES.indexOf(least as Role));
}
