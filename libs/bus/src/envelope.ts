import type { JsMsg } from '@nats-io/jetstream';
import { headers, type MsgHdrs } from '@nats-io/transport-node';

/** A snapshot as it is stored and sent. */
export interface Envelope {
  topic: string;
  key: string;
  version: string;
  payload: Uint8Array;
  traceparent: string;
}

/** CloudEvents in binary mode, with its sequence and tracing extensions. */
export function headersOf(envelope: Envelope, service: string): MsgHdrs {
  const { topic, key, version, traceparent } = envelope;
  const result = headers();
  result.set('ce-specversion', '1.0');
  result.set('ce-id', version);
  result.set('ce-source', `yardmaster/${service}`);
  result.set('ce-type', `yardmaster.${topic}`);
  result.set('ce-subject', key);
  result.set('ce-sequence', version);
  result.set('ce-datacontenttype', 'application/protobuf');
  if (traceparent) result.set('traceparent', traceparent);
  return result;
}

export function envelopeOf(topic: string, message: JsMsg): Envelope {
  const header = (name: string) => message.headers?.get(name) ?? '';
  return {
    topic,
    key: header('ce-subject'),
    version: header('ce-sequence') || '0',
    payload: message.data,
    traceparent: header('traceparent'),
  };
}
