import {
  type Attributes,
  context,
  propagation,
  ROOT_CONTEXT,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';

const tracer = trace.getTracer('yardmaster');

const failedIn = new WeakMap<Error, SpanContext>();

export interface SpanOptions {
  /** A W3C traceparent from another process. Left out, the parent is the present span. */
  parent?: string;
  kind?: keyof typeof SpanKind;
  attributes?: Attributes;
}

export function inSpan<T>(
  name: string,
  { parent, kind = 'INTERNAL', attributes }: SpanOptions,
  work: () => T | Promise<T>,
): Promise<T> {
  const parentContext =
    parent === undefined
      ? context.active()
      : propagation.extract(ROOT_CONTEXT, { traceparent: parent });
  const options = { kind: SpanKind[kind], attributes };
  return tracer.startActiveSpan(name, options, parentContext, async (span) => {
    try {
      return await work();
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: String(error) });
      if (error instanceof Error && span.isRecording()) {
        span.setAttribute('error.type', (error as NodeJS.ErrnoException).code ?? error.name);
        failedIn.set(error, span.spanContext());
      }
      throw error;
    } finally {
      span.end();
    }
  });
}

/**
 * The span that a log line belongs to. An error is mostly logged after its span has ended, so its
 * span is looked up by the error.
 */
export function spanOfLogLine(err: unknown): SpanContext | undefined {
  const failed = err instanceof Error ? failedIn.get(err) : undefined;
  const span = failed ?? trace.getActiveSpan()?.spanContext();
  return span && trace.isSpanContextValid(span) ? span : undefined;
}

/** The present span as a W3C traceparent, or the empty string if nothing is traced. */
export function currentTraceparent(): string {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent ?? '';
}
