import { ServerInterceptingCall, type ServerInterceptor, status } from '@grpc/grpc-js';
import { counter, histogram } from '#telemetry/metrics';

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

/** Sits below Nest, so that it also sees the calls that a guard refuses. */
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
