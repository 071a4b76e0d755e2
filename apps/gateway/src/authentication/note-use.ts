/**
 * A WITH clause that records the use of the token hash $1 at the time $2. It writes at most once a
 * minute for each token, and never waits for a lock.
 */
export function recordUse(table: 'login' | 'api_key'): string {
  return `WITH used AS (
    UPDATE ${table} SET last_use_time = $2 WHERE id = (
      SELECT id FROM ${table}
       WHERE token_hash = $1 AND coalesce(expire_time, 'infinity') > $2
         AND coalesce(last_use_time, '-infinity') < $2::timestamptz - interval '1 minute'
         FOR UPDATE SKIP LOCKED))`;
}
