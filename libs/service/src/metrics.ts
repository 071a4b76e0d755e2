import { ServerInterceptingCall, type ServerInterceptor, status } from '@grpc/grpc-js';
import type { Bus } from '#bus';
import type { Database } from '#database';
import { counter, gauge, histogram, type Readings, type Sample } from '#telemetry/metrics';

const calls = counter('rpc_calls_total', 'Calls that a service has ended, by gRPC status.', [
  'service',
  'method',
  'code',
]);
const duration = histogram(
  'rpc_duration_seconds',
  'How long a service took over a call. Streams are left out.',
  ['service', 'method'],
  [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10],
);

/**
 * This is a gRPC interceptor and not a Nest one, so that it also sees the calls that a guard
 * refuses.
 */
export const measureCalls: ServerInterceptor = ({ path, requestStream, responseStream }, call) => {
  const [, service, method] = /^\/yardmaster\.(\w+)\.v1\.(.+)$/.exec(path) ?? [];
  if (!service || !method) return new ServerInterceptingCall(call);
  const stopTimer = duration.startTimer({ service, method });
  let counted = false;

  // gRPC reports a cancellation at the end of every call, also after its status.
  function count(code: status): void {
    if (counted) return;
    counted = true;
    calls.inc({ service, method, code: status[code] });
    if (!requestStream && !responseStream) stopTimer();
  }
  return new ServerInterceptingCall(call, {
    start: (next) =>
      next({
        onCancel() {
          const late = Date.now() >= Number(call.getDeadline());
          count(late ? status.DEADLINE_EXCEEDED : status.CANCELLED);
        },
      }),
    sendStatus(sent, next) {
      count(sent.code);
      next(sent);
    },
  });
};

const unpublished = gauge('outbox_events', 'Events not yet known to be published.', ['service']);
const outboxLag = gauge('outbox_lag_seconds', 'The age of the oldest of those.', ['service']);
const deadLetters = gauge('set_aside_events', 'Events that kept failing.', ['service']);
const consumerLag = gauge('consumer_lag_events', 'Events that a service has yet to handle.', [
  'service',
  'topic',
]);

const BACKLOG = `
  SELECT count(*)::int AS events, (SELECT count(*)::int FROM set_aside) AS failing,
         coalesce(extract(epoch FROM clock_timestamp() - min(written_at)), 0)::float8 AS seconds
    FROM outbox WHERE published_at IS NULL`;

/**
 * Postgres and NATS have a reading each, so that one is still reported while the other server is
 * down.
 */
export function readEventBacklogs(readings: Readings, database: Database, bus: Bus): void {
  const { service } = bus;
  readings.add('outbox', async () => {
    const [{ events, seconds, failing }] =
      await database.manager.query<[Record<'events' | 'seconds' | 'failing', number>]>(BACKLOG);
    return [
      [unpublished, { service }, events],
      [outboxLag, { service }, seconds],
      [deadLetters, { service }, failing],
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
