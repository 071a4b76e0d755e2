import { Metadata, status, type StatusObject } from '@grpc/grpc-js';
import { Refusal, type RefusalCode } from '#refusal';
import { handshakeFailure } from './tls.js';

const REASON_HEADER = 'yardmaster-reason';
const RETRY_HEADER = 'retry-after';

/** A status travels in a header, and peers drop a connection whose headers are large. */
const LONGEST_SENTENCE = 2000;

export function headersOfRefusal({ reason, retryAfterSeconds }: Refusal): Record<string, string> {
  if (retryAfterSeconds === undefined) return { [REASON_HEADER]: reason };
  return { [REASON_HEADER]: reason, [RETRY_HEADER]: `${retryAfterSeconds}` };
}

export function statusOfRefusal(refusal: Refusal): StatusObject {
  const { code, message } = refusal;
  const metadata = Metadata.fromHttp2Headers(headersOfRefusal(refusal));
  const details = [...message.slice(0, LONGEST_SENTENCE)].filter(isWhole).join('');
  return { code: status[code], details, metadata };
}

const isWhole = (character: string) => !/\p{Surrogate}/u.test(character);

/** `peer` names who was called, for a failure that came from the network and not from them. */
export function refusalOfStatus({ code, details, metadata }: StatusObject, peer: string): Refusal {
  const name = status[code] as RefusalCode;
  const [reason] = metadata.get(REASON_HEADER);
  const [seconds] = metadata.get(RETRY_HEADER).map(Number);
  if (reason) return new Refusal(name, reason.toString(), details, seconds);
  if (code === status.UNAVAILABLE) {
    const failure = handshakeFailure(details);
    if (failure) return new Refusal(name, 'TLS', `${peer} ${failure}.`);
    return new Refusal(name, 'UNREACHABLE', `${peer} cannot be reached; check that it is running.`);
  }
  if (code === status.DEADLINE_EXCEEDED) {
    return new Refusal(name, 'UNREACHABLE', `${peer} did not answer in time; try again.`);
  }
  return new Refusal(name, name, `${peer} could not take the call: ${details}`);
}
