import type { SpanOptions } from './span.js';

/** Under `up` the services share a process, and with it `service.name`. */
const SERVICE = 'yardmaster.service';

/** The options of a service's span for a call to `package.Service/Method`. */
export function rpcSpan(service: string, rpc: string, parent: string): SpanOptions {
  const [owner, method] = rpc.split('/');
  const attributes = {
    [SERVICE]: service,
    'rpc.system': 'grpc',
    'rpc.service': owner,
    'rpc.method': method,
  };
  return { parent, kind: 'SERVER', attributes };
}

/** The options of a service's span for publishing or handling an event. */
export function eventSpan(
  service: string,
  operation: 'send' | 'process',
  event: { topic: string; key: string; version: string; traceparent: string },
): SpanOptions {
  return {
    parent: event.traceparent,
    kind: operation === 'send' ? 'PRODUCER' : 'CONSUMER',
    attributes: {
      [SERVICE]: service,
      'messaging.system': 'nats',
      'messaging.operation.type': operation,
      'messaging.destination.name': event.topic,
      'messaging.message.id': event.version,
      'yardmaster.key': event.key,
    },
  };
}
