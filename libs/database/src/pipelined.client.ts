import pg from 'pg';

/** Every connection keeps a plan for each, so statements that are put together must not pile up. */
const MOST_PREPARED = 200;

const OPENS_TRANSACTION = /^(START|SET) TRANSACTION/;

const names = new Map<string, string>();

/**
 * Marks a statement on a hot path, which Postgres then parses and plans once for each connection.
 * It must have one good plan whatever its values are, and must name the columns that it returns:
 * a `*` would fail once a newer replica has added one.
 */
export function prepared(sql: string): string {
  if (!names.has(sql) && names.size < MOST_PREPARED) names.set(sql, `s${names.size}`);
  return sql;
}

/** SQL for a list in a prepared statement. Postgres would plan anew each time if it saw its length. */
export const textList = (parameter: string) => `(SELECT ${parameter}::text[])::text[]`;

type Send = (...args: unknown[]) => Promise<unknown>;

/**
 * A connection that sends a statement without waiting for the answer to the one before, and puts
 * those of one tick into one packet. Round trips cost far more than the statements do.
 */
export class PipelinedClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, pipeline: true });
    const send = this.query.bind(this) as Send;
    const query: Send = (text, ...rest) => {
      this.gather();
      const name = names.get(text as string);
      if (name) return this.execute(name, text as string, rest[0] as unknown[]);
      const answer = send(text, ...rest);
      if (!OPENS_TRANSACTION.test(text as string)) return answer;
      // If this fails, so does the statement after it.
      answer.catch(() => undefined);
      return Promise.resolve({});
    };
    this.query = query as never;
  }

  /** Given a plain object with the name, pg would first copy it, at more than the cost of sending. */
  private execute(name: string, text: string, values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const query = new pg.Query(text, values, (error, result) =>
        error ? reject(error) : resolve(result),
      );
      super.query(Object.assign(query, { name }));
    });
  }

  private gather(): void {
    const { stream } = this.connection;
    if (stream.writableCorked) return;
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
}
