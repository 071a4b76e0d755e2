import { applyDecorators, Catch, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { throwError } from 'rxjs';
import { JETSTREAM } from './jetstream.transport.js';
import type { Topic } from './topics.js';

/** Nest's own filter would hide the cause from the transport, which records it. */
@Catch()
class PassOnFilter implements RpcExceptionFilter {
  catch(error: unknown) {
    return throwError(() => error);
  }
}

/** Makes a controller's method the handler of a topic. It receives a Snapshot. */
export function Consumes(topic: Topic): MethodDecorator {
  return applyDecorators(
    EventPattern(topic.name, JETSTREAM, { topic }) as MethodDecorator,
    UseFilters(new PassOnFilter()),
  );
}
