import {
  Client as Channel,
  type ClientReadableStream,
  Metadata,
  status,
  type StatusObject,
} from '@grpc/grpc-js';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '#refusal';
import { currentTraceparent } from '#telemetry';
import { encode, type MethodDefinition, type ServiceDefinition } from './definition.js';
import { failOver, foundNoReplica, roundRobin } from './replicas.js';
import { refusalOfStatus } from './status.js';
import { type MutualTls, secured, securityOf, type Trust } from './tls.js';
import { type Tunnel, tunnelTo } from './tunnel.js';

const DEFAULT_DEADLINE_MS = 30_000;

/**
 * The keepalive period and timeout. Two of these and a heartbeat fit into a lease, so a peer that
 * hangs costs no runner its jobs.
 */
export const SILENCE_MS = 20_000;

export interface CallOptions {
  /** A stream has no deadline unless this is given. */
  deadlineMs?: number;
  /** Cancels the call. A stream then simply ends. */
  signal?: AbortSignal;
  /** Replaces the connection's token for this call. */
  token?: string;
}

interface ConnectionOptions {
  /** The peer's name, which begins the sentence that says it cannot be reached. */
  peer: string;
  token?: string | (() => Promise<string>);
  /** Set for a server that may be elsewhere. Only calls to such a server use a company's proxy. */
  trust?: Trust;
  /** How often the peer is pinged while a call is open, and how long it has to answer. */
  silenceMs?: number;
  /**
   * Set for calls between services. The address may be a list, whose replicas are called round
   * robin.
   */
  internal?: { tls?: MutualTls };
}

type RequestOf<M extends MethodDefinition> = NonNullable<Parameters<M['requestType']['create']>[0]>;
type ResponseOf<M extends MethodDefinition> = ReturnType<M['responseType']['decode']>;

type Method<M extends MethodDefinition> = (
  request: M['requestStream'] extends true ? AsyncIterable<RequestOf<M>> : RequestOf<M>,
  options?: CallOptions,
) => M['responseStream'] extends true ? AsyncIterable<ResponseOf<M>> : Promise<ResponseOf<M>>;

/** Every failure of a call is thrown as a Refusal. */
export type Client<D extends ServiceDefinition> = {
  [Name in keyof D['methods']]: Method<D['methods'][Name]>;
};

/** One channel to one address, and typed clients on it. */
export class Connection {
  private readonly channel: Channel;
  private readonly failOver?: ReturnType<typeof failOver>;
  private readonly tunnel?: Tunnel;

  constructor(
    address: string,
    private readonly options: ConnectionOptions,
  ) {
    const { trust, internal, silenceMs = SILENCE_MS } = options;
    const tls = internal?.tls;
    const [credentials, naming] = tls ? secured(address, tls) : securityOf(address, trust);
    this.tunnel = trust && !internal ? tunnelTo(address, trust) : undefined;
    const [target, balancing] = internal ? roundRobin(address) : [this.tunnel?.proxy ?? address];
    this.channel = new Channel(target, credentials, {
      ...naming,
      ...balancing,
      ...this.tunnel?.options,
      // gRPC's own backoff grows to two minutes, for which a restarted peer would seem to stay down.
      'grpc.initial_reconnect_backoff_ms': 100,
      'grpc.max_reconnect_backoff_ms': 1000,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.enable_channelz': 0,
      // Finds a peer that has vanished from under an open stream.
      'grpc.keepalive_time_ms': silenceMs,
      'grpc.keepalive_timeout_ms': silenceMs,
      // A page of 500 comments may be this large.
      'grpc.max_receive_message_length': 160 * 1024 * 1024,
      // gRPC would otherwise send the services' own calls to a proxy in the environment.
      'grpc.enable_http_proxy': 0,
    });
    if (internal) this.failOver = failOver(this.channel);
  }

  client<D extends ServiceDefinition>(service: D): Client<D> {
    const methods = Object.entries(service.methods).map(([name, method]) => {
      const path = `/${service.fullName}/${method.name}`;
      const call = (request: unknown, options: CallOptions = {}) =>
        method.responseStream
          ? this.stream(path, method, request, options)
          : this.unary(path, method, request, options);
      return [name, call];
    });
    return Object.fromEntries(methods) as Client<D>;
  }

  close(): void {
    this.channel.close();
  }

  private async unary(
    path: string,
    method: MethodDefinition,
    request: unknown,
    options: CallOptions,
  ): Promise<unknown> {
    const { deadlineMs = DEFAULT_DEADLINE_MS, signal, token } = options;
    const metadata = await this.metadata(token);
    const wasUp = await this.failOver?.();
    return new Promise((resolve, reject) => {
      const cancel = () => call.cancel();
      const call = this.channel.makeUnaryRequest(
        path,
        ...codec(method),
        request,
        metadata,
        { deadline: Date.now() + deadlineMs },
        (error, response) => {
          signal?.removeEventListener('abort', cancel);
          if (!error) resolve(response);
          else if (wasUp && foundNoReplica(error))
            resolve(this.unary(path, method, request, options));
          else reject(this.refusalOf(error));
        },
      );
      if (signal?.aborted) cancel();
      else signal?.addEventListener('abort', cancel);
    });
  }

  private async *stream(
    path: string,
    method: MethodDefinition,
    request: unknown,
    given: CallOptions,
  ): AsyncGenerator<unknown, void> {
    const { deadlineMs = Infinity, signal, token } = given;
    const metadata = await this.metadata(token);
    const wasUp = await this.failOver?.();
    if (signal?.aborted) return;
    const options = { deadline: Date.now() + deadlineMs };
    let call: ClientReadableStream<unknown>;
    if (method.requestStream) {
      const duplex = this.channel.makeBidiStreamRequest(path, ...codec(method), metadata, options);
      // Whatever breaks the sending side also ends the receiving side, which reports it.
      pipeline(request as AsyncIterable<unknown>, duplex).catch(() => duplex.cancel());
      call = duplex;
    } else {
      call = this.channel.makeServerStreamRequest(
        path,
        ...codec(method),
        request,
        metadata,
        options,
      );
    }
    const cancel = () => call.cancel();
    signal?.addEventListener('abort', cancel);
    // The cancel below raises an error when nobody reads any more.
    call.on('error', () => undefined);
    try {
      yield* call;
    } catch (error) {
      if (signal?.aborted) return;
      if (!isStatus(error)) throw error;
      if (wasUp && foundNoReplica(error) && !method.requestStream) {
        return yield* this.stream(path, method, request, given);
      }
      // A peer that shuts down cancels its streams.
      const code = error.code === status.CANCELLED ? status.UNAVAILABLE : error.code;
      throw this.refusalOf({ ...error, code });
    } finally {
      signal?.removeEventListener('abort', cancel);
      cancel();
    }
  }

  private refusalOf(failure: StatusObject): Refusal {
    const { peer, internal } = this.options;
    const refusal = refusalOfStatus(failure, peer);
    if (this.tunnel && refusal.code === 'UNAVAILABLE' && refusal.reason === 'UNREACHABLE') {
      const sentence = `${peer} cannot be reached through the proxy ${this.tunnel.proxy}; check that it is running and that the proxy lets this user connect to its port, or add its host to NO_PROXY.`;
      return new Refusal(refusal.code, refusal.reason, sentence);
    }
    if (!internal || refusal.reason !== 'TLS') return refusal;
    const sentence = `${peer} cannot be called over TLS; give every service YARDMASTER_INTERNAL_TLS_CERT, _KEY and _CA from the same authority.`;
    return new Refusal(refusal.code, refusal.reason, sentence);
  }

  private async metadata(token = this.options.token): Promise<Metadata> {
    const metadata = new Metadata();
    const bearer = typeof token === 'function' ? await token() : token;
    if (bearer) metadata.set('authorization', `Bearer ${bearer}`);
    const traceparent = currentTraceparent();
    if (traceparent) metadata.set('traceparent', traceparent);
    return metadata;
  }
}

function codec({ requestType, responseType }: MethodDefinition) {
  return [
    (request: unknown) => encode(requestType, requestType.create(request)),
    (bytes: Buffer) => responseType.decode(bytes),
  ] as const;
}

function isStatus(error: unknown): error is StatusObject {
  return error instanceof Error && 'metadata' in error && error.metadata instanceof Metadata;
}

/** Makes the unary call PACKAGE.SERVICE/METHOD. */
export type Send = (rpc: string, request: Uint8Array) => Promise<Uint8Array>;

/** A client of a service's unary RPCs, for a caller that has its own way of sending them. */
export function clientOver<D extends ServiceDefinition>(service: D, send: Send): Client<D> {
  const calls = Object.entries(service.methods).map(
    ([key, { name, requestType, responseType }]) => [
      key,
      async (request: unknown) => {
        const bytes = encode(requestType, requestType.create(request));
        return responseType.decode(await send(`${service.fullName}/${name}`, bytes));
      },
    ],
  );
  return Object.fromEntries(calls) as Client<D>;
}
