import { Injectable } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import { Need } from '#contracts/board/v1/card';
import { Database } from '#database';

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
  constructor(private readonly database: Database) {
    super();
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
