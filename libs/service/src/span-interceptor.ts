import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { from, lastValueFrom } from 'rxjs';
import { inSpan, rpcSpan } from '#telemetry';
import { callOf, rpcOf } from './call.js';

/** Runs a unary handler in a span, which continues the caller's trace. */
@Injectable()
export class SpanInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler<unknown>) {
    const { name } = rpcOf(context);
    const { metadata } = callOf(context.getArgs());
    const parent = metadata.get('traceparent')[0]?.toString() ?? '';
    const span = rpcSpan(name.split('.')[1] ?? '', name, parent);
    return from(inSpan(name, span, () => lastValueFrom(next.handle())));
  }
}
