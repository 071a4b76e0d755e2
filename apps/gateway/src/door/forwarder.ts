import type { DescMethod } from '@bufbuild/protobuf';
import { Injectable } from '@nestjs/common';
import { Signer } from '#identity';
import type { CallOptions, MessageType } from '#rpc';
import { Peers } from '#service';
import { inSpan } from '#telemetry';
import { StreamGuard } from '../authentication/stream.guard.js';
import { Admission } from '../rate-limits/admission.js';
import type { Source } from '../rate-limits/client-address.js';
import { nameOf, streamsRequests } from './api.js';

/** For a unary call whose caller set none. */
const DEFAULT_DEADLINE_MS = 30_000;

/** A call as it arrives from outside. Nothing else that it carries goes inward. */
export interface OutsideCall {
  method: DescMethod;
  request: Uint8Array | AsyncIterable<Uint8Array>;
  authorization?: string;
  source?: Source;
  traceparent?: string;
  deadlineMs?: number;
  /** Aborted when the call is over, however that came about. */
  signal: AbortSignal;
}

const bytes: MessageType<Uint8Array> = {
  create: (message) => message as Uint8Array,
  encode: (message) => ({ finish: () => message }),
  decode: (message) => message,
};

/** Takes a call to the service that its package names, in the name of whoever its token proves. */
@Injectable()
export class Forwarder {
  constructor(
    private readonly admission: Admission,
    private readonly guard: StreamGuard,
    private readonly signer: Signer,
    private readonly peers: Peers,
  ) {}

  /** Reads a response from the service only when the one before has been taken. */
  async *forward(call: OutsideCall): AsyncGenerator<Uint8Array> {
    const { method, authorization, signal, traceparent = '' } = call;
    const unary = method.methodKind === 'unary';
    const deadlineMs = call.deadlineMs ?? (unary ? DEFAULT_DEADLINE_MS : undefined);

    // A span is exported when it ends, so a stream's covers only the time to its first response.
    const opened = await inSpan(`door ${nameOf(method)}`, { parent: traceparent }, async () => {
      const caller = await this.admission.admit(call);
      const token = await this.signer.sign(caller);
      const ended = unary ? signal : this.guard.watch({ authorization, caller, signal });
      const responses = this.open(call, { token, deadlineMs, signal: ended });
      const first = await responses.next().catch(async (error: unknown) => {
        await this.admission.refused(call, error);
        throw error;
      });
      return { first, responses, ended };
    });
    if (!opened.first.done) yield opened.first.value;
    yield* opened.responses;
    opened.ended.throwIfAborted();
  }

  /** On the wire, a single response is a stream of one. */
  private async *open({ method, request }: OutsideCall, options: CallOptions & { token: string }) {
    const rpc = {
      name: method.name,
      requestType: bytes,
      responseType: bytes,
      requestStream: streamsRequests(method),
      responseStream: true as const,
    };
    const { name, typeName: fullName } = method.parent;
    yield* this.peers.client({ name, fullName, methods: { rpc } }).rpc(request, options);
  }
}
