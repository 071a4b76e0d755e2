import type { Metadata } from '@grpc/grpc-js';
import type { ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Duplex } from 'node:stream';
import type { Caller } from '#identity';
import type { MethodDefinition } from '#rpc';

export interface Call extends Duplex {
  metadata: Metadata;
  cancelled: boolean;
  /** Unset where the requests are a stream. */
  request?: Record<string, unknown>;
}

/** Nest passes the request, the metadata and the call; for a stream of requests, the call alone. */
export function callOf(args: unknown[]): Call {
  return (args[2] ?? args[0]) as Call;
}

/** The access guard records here who made each call. */
export const callers = new WeakMap<Metadata, Caller>();

export function callerOf(metadata: Metadata): Caller {
  return callers.get(metadata) ?? { kind: 'nobody' };
}

interface Rpc {
  /** As in `yardmaster.board.v1.WorkService/RunCard`. */
  name: string;
  method: MethodDefinition;
}

/** `@Serves` puts this on each handler, so that an interceptor knows which RPC it wraps. */
export const HandlesRpc = Reflector.createDecorator<Rpc>();

export function rpcOf(context: ExecutionContext): Rpc {
  return Reflect.getMetadata(HandlesRpc.KEY, context.getHandler()) as Rpc;
}
