import type { Metadata } from '@grpc/grpc-js';
import {
  applyDecorators,
  Controller,
  Inject,
  type Type,
  UseFilters,
  UseGuards,
  UseInterceptors,
} from '@nestjs/common';
import { GrpcMethod, GrpcStreamCall } from '@nestjs/microservices';
import { from, ignoreElements } from 'rxjs';
import type { Caller } from '#identity';
import type { MethodDefinition, ServiceDefinition } from '#rpc';
import { AccessGuard } from './access-guard.js';
import { Allow } from './access.js';
import { callerOf, callOf, HandlesRpc } from './call.js';
import { IdempotencyInterceptor, needsIdempotency } from './idempotency-interceptor.js';
import { RefusalFilter } from './refusal-filter.js';
import { writeStream } from './response-stream.js';
import { Shutdown } from './shutdown.js';
import { SpanInterceptor } from './span-interceptor.js';

type RequestOf<M extends MethodDefinition> = ReturnType<M['requestType']['decode']>;
type ResponseOf<M extends MethodDefinition> = ReturnType<M['responseType']['decode']>;

/** The caller is `never` here so that a method can narrow it to the kinds that it allows. */
type Handler<M extends MethodDefinition> = (
  request: M['requestStream'] extends true ? AsyncIterable<RequestOf<M>> : RequestOf<M>,
  caller: never,
  signal: AbortSignal,
) => M['responseStream'] extends true
  ? AsyncIterable<ResponseOf<M>>
  : keyof ResponseOf<M> extends never
    ? Promise<void>
    : Promise<ResponseOf<M>> | ResponseOf<M>;

/**
 * A controller's methods: each takes the request and the caller. One that streams is an async
 * generator, and also gets a signal that is aborted when the caller has gone.
 */
export type Handlers<D extends ServiceDefinition> = {
  [Name in keyof D['methods']]: Handler<D['methods'][Name]>;
};

type AnyHandler = (request: unknown, caller: Caller, signal?: AbortSignal) => unknown;

const SHUTDOWN = Symbol('Shutdown');

const served = new WeakMap<object, ServiceDefinition>();

export function definitionServedBy(controller: Type): ServiceDefinition | undefined {
  return served.get(controller);
}

/** Makes a class the controller of a gRPC service. Every method must say whom it `@Allow`s. */
export function Serves(service: ServiceDefinition): ClassDecorator {
  return (target) => {
    served.set(target, service);
    const prototype = target.prototype as Record<string, AnyHandler>;
    for (const [key, method] of Object.entries(service.methods)) {
      const handler = prototype[key];
      const access = handler && (Reflect.getMetadata(Allow.KEY, handler) as object | undefined);
      if (!access) throw new Error(`${target.name}.${key} does not say whom it allows.`);

      const descriptor = {
        value: method.responseStream ? streaming(method, handler) : unary(handler),
      };
      const bind = method.requestStream ? GrpcStreamCall : GrpcMethod;
      applyDecorators(
        Allow(access),
        HandlesRpc({ name: `${service.fullName}/${method.name}`, method }),
        UseInterceptors(...interceptorsFor(method, handler)),
        bind(service.fullName, method.name),
      )(prototype, key, descriptor);
      Object.defineProperty(prototype, key, descriptor);
    }
    Inject(Shutdown)(prototype, SHUTDOWN);
    applyDecorators(Controller(), UseGuards(AccessGuard), UseFilters(RefusalFilter))(target);
  };
}

function interceptorsFor(method: MethodDefinition, handler: AnyHandler): Type[] {
  if (method.responseStream) return [];
  return [SpanInterceptor, ...(needsIdempotency(method, handler) ? [IdempotencyInterceptor] : [])];
}

/** Passes the caller where Nest would pass the metadata. A handler that returns nothing answers `{}`. */
function unary(handler: AnyHandler) {
  return async function (this: unknown, request: unknown, metadata: Metadata) {
    return (await handler.call(this, request, callerOf(metadata))) ?? {};
  };
}

function streaming(method: MethodDefinition, handler: AnyHandler) {
  return function (this: { [SHUTDOWN]: Shutdown }, ...args: unknown[]) {
    const call = callOf(args);
    const request = call.request ?? call.iterator({ destroyOnReturn: false });
    const responses = (signal: AbortSignal) =>
      handler.call(this, request, callerOf(call.metadata), signal) as AsyncIterable<unknown>;
    const written = writeStream(call, responses, this[SHUTDOWN]);
    // Nest ends a server stream itself, but not one that runs both ways.
    return method.requestStream
      ? written.then(() => void call.end())
      : from(written).pipe(ignoreElements());
  };
}
