import type { DescMethod } from '@bufbuild/protobuf';
import { Injectable } from '@nestjs/common';
import { Signer } from '#identity';
import { Refusal } from '#refusal';
import type { CallOptions, MessageType } from '#rpc';
import { Peers } from '#service';
import { currentTraceparent, inSpan, rpcSpan } from '#telemetry';
import { counter } from '#telemetry/metrics';
import { AuditTrail } from '../audit/audit-trail.service.js';
import type { Via } from '../audit/entry.js';
import type { ExternalCaller } from '../authentication/authenticator.service.js';
import { StreamAccessService } from '../authentication/stream-access.service.js';
import { AdmissionService } from '../authentication/admission.service.js';
import type { Source } from '../authentication/client-address.js';
import { nameOf, readApi, streamsRequests } from './api.js';

/** The deadline of a unary call whose caller set none. */
const DEFAULT_DEADLINE_MS = 30_000;

/** A call from outside. No other part of it, such as another header, reaches a service. */
export interface ExternalCall {
  method: DescMethod;
  request: Uint8Array | AsyncIterable<Uint8Array>;
  authorization?: string;
  /** The caller, if already authenticated, as for a call that a tool or a chat makes. */
  admitted?: ExternalCaller;
  /** How the call came in, for the audit log. The default is 'api'. */
  via?: Via;
  source?: Source;
  traceparent?: string;
  deadlineMs?: number;
  /** Aborted when the call is over, however that came about. */
  signal: AbortSignal;
}

const calls = counter('door_calls_total', "Calls from outside, by their first answer's status.", [
  'code',
]);

// Prometheus sees no increase in a series that begins above zero.
for (const code of ['OK', 'INTERNAL', 'UNAVAILABLE']) calls.inc({ code }, 0);

const bytes: MessageType<Uint8Array> = {
  create: (message) => message as Uint8Array,
  encode: (message) => ({ finish: () => message }),
  decode: (message) => message,
};

/** The proxy: forwards a call to the service in its package name, with the caller's identity. */
@Injectable()
export class Forwarder {
  private readonly methods = new Map(readApi().map((method) => [nameOf(method), method]));

  constructor(
    private readonly admission: AdmissionService,
    private readonly streamAccess: StreamAccessService,
    private readonly signer: Signer,
    private readonly peers: Peers,
    private readonly trail: AuditTrail,
  ) {}

  /** Backpressure: a response is read from the service only after the previous one is consumed. */
  async *forward(call: ExternalCall): AsyncGenerator<Uint8Array> {
    const { method, authorization, signal, traceparent = '' } = call;
    const unary = method.methodKind === 'unary';
    const deadlineMs = call.deadlineMs ?? (unary ? DEFAULT_DEADLINE_MS : undefined);

    const span = rpcSpan('gateway', nameOf(method), traceparent);
    // A span is exported when it ends, so a stream's span ends at its first response.
    const opening = inSpan(`door ${nameOf(method)}`, span, async () => {
      const caller = call.admitted ?? (await this.admission.admit(call));
      const token = await this.signer.sign(caller);
      const ended = unary ? signal : this.streamAccess.watch({ authorization, caller, signal });
      const responses = this.open(call, { token, deadlineMs, signal: ended });
      const { request, via = 'api' } = call;
      const audited = { caller, via, address: this.admission.addressOf(call), method, request };
      const respond = async () => (await responses.next()).value;
      const first = await this.trail.call(audited, respond).catch(async (error: unknown) => {
        if (caller.kind === 'nobody') await this.admission.refused(call, error);
        throw error;
      });
      return { first, responses, ended };
    });
    const opened = await countCall(opening, signal);
    if (opened.first) yield opened.first;
    yield* opened.responses;
    opened.ended.throwIfAborted();
  }

  /** Makes a unary call for a tool or a chat, as if its user had called the API directly. */
  callAs(
    admitted: ExternalCaller,
    via: Via,
    rpc: string,
    request: Uint8Array,
  ): Promise<Uint8Array> {
    const { signal } = new AbortController();
    return this.unary(rpc, { request, admitted, via, traceparent: currentTraceparent(), signal });
  }

  /** `rpc` is PACKAGE.SERVICE/METHOD. */
  async unary(rpc: string, call: Omit<ExternalCall, 'method'>): Promise<Uint8Array> {
    const method = this.methods.get(rpc);
    if (!method) throw new Error(`There is no RPC ${rpc}.`);
    let only: Uint8Array = new Uint8Array();
    for await (const response of this.forward({ ...call, method })) only = response;
    call.signal.throwIfAborted();
    return only;
  }

  private async *open(
    { method, request }: ExternalCall,
    options: CallOptions & { token: string },
  ): AsyncGenerator<Uint8Array, void> {
    const rpc = {
      name: method.name,
      requestType: bytes,
      responseType: bytes,
      requestStream: streamsRequests(method),
    };
    const { name, typeName: fullName } = method.parent;
    const methods = {
      single: { ...rpc, responseStream: false as const },
      stream: { ...rpc, responseStream: true as const },
    };
    const client = this.peers.client({ name, fullName, methods });
    if (method.methodKind !== 'unary') {
      yield* client.stream(request, options);
      return;
    }
    try {
      yield await client.single(request, options);
    } catch (error) {
      // If the caller has cancelled, the call ends without a response, as a stream does.
      if (!options.signal?.aborted) throw error;
    }
  }
}

/** Counts calls here, since no service sees those that the gateway refuses or cannot deliver. */
async function countCall<T>(answer: Promise<T>, signal: AbortSignal): Promise<T> {
  try {
    const first = await answer;
    calls.inc({ code: 'OK' });
    return first;
  } catch (error) {
    const code = error instanceof Refusal ? error.code : 'INTERNAL';
    calls.inc({ code: signal.aborted && code !== 'DEADLINE_EXCEEDED' ? 'CANCELLED' : code });
    throw error;
  }
}
