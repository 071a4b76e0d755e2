import { Injectable } from '@nestjs/common';
import { Event } from '#contracts/board/v1/event';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { type EventType, TYPE_OF_KIND } from '../storage/event-types.js';
import type { HistoryEntity } from '../storage/history.entity.js';

type Position = Pick<HistoryEntity, 'id' | 'time'>;
type StoredEvent = Position &
  Pick<HistoryEntity, 'card' | 'author' | 'text' | 'move' | 'event'> & {
    type: EventType;
    title: string;
  };

/** The cursor before a project's first event. */
const START = '0';
const OF_PROJECT = `split_part(card, '-', 1) = $1`;

/** A cursor includes the time, because a database restored from a backup reuses its ids. */
const cursorOf = ({ id, time }: Position) => `${id}-${(+time).toString(36)}`;
const idOf = (cursor: string) => /^\d{1,18}/.exec(cursor)?.[0] ?? START;

/**
 * A project's history, read as a log. Entries are written under the project's lock, so they commit
 * in the order of their ids, and a reader never finds a new one behind its cursor.
 */
@Injectable()
export class EventLogService {
  constructor(private readonly database: Database) {}

  /** Turns what a caller gave as `after` into a cursor of this project. */
  async locate(project: string, after: string): Promise<string> {
    if (after === 'now') return this.end(project);
    if (after === '' || after === START) return START;
    const [entry] = await this.database.manager.query<Position[]>(
      `SELECT id, time FROM history WHERE ${OF_PROJECT} AND id = $2`,
      [project, idOf(after)],
    );
    if (entry && cursorOf(entry) === after) return after;
    const sentence = `This cursor is not one of ${project}'s, or is newer than the backup that the board was restored from; start again without it, or after "now".`;
    throw new Refusal('INVALID_ARGUMENT', 'CURSOR', sentence);
  }

  /** Reads the events after a cursor. The new cursor is also past those that `types` left out. */
  async read(project: string, after: string, types: string[], most: number) {
    const end = await this.end(project);
    if (end === after) return { events: [], cursor: end, more: false };
    const rows = await this.database.manager.query<StoredEvent[]>(
      `SELECT id, time, card, author, text, move, event, type,
         (SELECT title FROM cards WHERE key = card)
       FROM history, coalesce(event ->> 'type', $4::jsonb ->> kind) AS type
       WHERE ${OF_PROJECT} AND id > $2 AND id <= $3 AND ($5::text[] = '{}' OR type = ANY($5))
       ORDER BY id LIMIT $6`,
      [project, idOf(after), idOf(end), TYPE_OF_KIND, types, most + 1],
    );
    const events = rows.slice(0, most).map((row) => {
      const move = row.move ?? undefined;
      return Event.create({ ...row, ...row.event, move, project, cursor: cursorOf(row) });
    });
    const last = rows.length > most ? events.at(-1) : undefined;
    return { events, cursor: last?.cursor ?? end, more: last !== undefined };
  }

  private async end(project: string): Promise<string> {
    const [entry] = await this.database.manager.query<Position[]>(
      `SELECT id, time FROM history WHERE ${OF_PROJECT} ORDER BY id DESC LIMIT 1`,
      [project],
    );
    return entry ? cursorOf(entry) : START;
  }
}
