import type { Metadata } from '@grpc/grpc-js';
import {
  applyDecorators,
  Controller,
  Inject,
  type Type,
  UseFilters,
  UseGuards,
} from '@nestjs/common';
import { GrpcMethod, GrpcStreamCall } from '@nestjs/microservices';
import { from, ignoreElements } from 'rxjs';
import type { Caller } from '#identity';
import type { MethodDefinition, ServiceDefinition } from '#rpc';
import { inSpan, rpcSpan } from '#telemetry';
import { AccessGuard, callerOf, callOf } from './access.guard.js';
import { Allow } from './access.js';
import { RefusalFilter } from './refusal.filter.js';
import { needsRequestIds } from './request-id.decorator.js';
import { RequestIds } from './request-ids.js';
import { writeStream } from './response-stream.js';
import { Shutdown } from './shutdown.js';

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

const REQUEST_IDS = Symbol('RequestIds');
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

      const descriptor = { value: adapt(`${service.fullName}/${method.name}`, method, handler) };
      const bind = method.requestStream ? GrpcStreamCall : GrpcMethod;
      applyDecorators(Allow(access), bind(service.fullName, method.name))(
        prototype,
        key,
        descriptor,
      );
      Object.defineProperty(prototype, key, descriptor);
    }
    Inject(RequestIds)(prototype, REQUEST_IDS);
    Inject(Shutdown)(prototype, SHUTDOWN);
    applyDecorators(Controller(), UseGuards(AccessGuard), UseFilters(RefusalFilter))(target);
  };
}

function adapt(name: string, method: MethodDefinition, handler: AnyHandler) {
  if (!method.responseStream) {
    const once = needsRequestIds(method, handler);
    return function (this: { [REQUEST_IDS]: RequestIds }, request: unknown, metadata: Metadata) {
      const parent = metadata.get('traceparent')[0]?.toString() ?? '';
      return inSpan(name, rpcSpan(name.split('.')[1] ?? '', name, parent), async () => {
        const caller = callerOf(metadata);
        const handle = async () => (await handler.call(this, request, caller)) ?? {};
        return once
          ? this[REQUEST_IDS].once({ rpc: name, method, request, caller }, handle)
          : handle();
      });
    };
  }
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
