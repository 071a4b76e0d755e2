import type { Bus } from '#bus';
import type { Database } from '#database';
import { gauge, type Readings, type Sample } from '#telemetry/metrics';

const unpublished = gauge('outbox_events', 'Events not yet known to be published.', ['service']);
const outboxLag = gauge('outbox_lag_seconds', 'The age of the oldest of those.', ['service']);
const setAside = gauge('set_aside_events', 'Events that kept failing.', ['service']);
const consumerLag = gauge('consumer_lag_events', 'Events that a service has yet to handle.', [
  'service',
  'topic',
]);

const BACKLOG = `
  SELECT count(*)::int AS events, (SELECT count(*)::int FROM set_aside) AS failing,
         coalesce(extract(epoch FROM clock_timestamp() - min(written_at)), 0)::float8 AS seconds
    FROM outbox WHERE published_at IS NULL`;

/** Two readings, so that either server can be away and the other still tells its half. */
export function readEventBacklogs(readings: Readings, database: Database, bus: Bus): void {
  const { service } = bus;
  readings.add('outbox', async () => {
    const [{ events, seconds, failing }] =
      await database.manager.query<[Record<'events' | 'seconds' | 'failing', number>]>(BACKLOG);
    return [
      [unpublished, { service }, events],
      [outboxLag, { service }, seconds],
      [setAside, { service }, failing],
    ];
  });
  readings.add('consumers', async () =>
    (await bus.backlogs()).map(({ topic, events }): Sample => [
      consumerLag,
      { service, topic },
      events,
    ]),
  );
}
