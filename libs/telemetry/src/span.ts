import {
  type Attributes,
  context,
  propagation,
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';

const tracer = trace.getTracer('yardmaster');

interface SpanOptions {
  /** A W3C traceparent from another process. Left out, the parent is the present span. */
  parent?: string;
  attributes?: Attributes;
}

export function inSpan<T>(
  name: string,
  { parent, attributes }: SpanOptions,
  work: () => Promise<T>,
): Promise<T> {
  const parentContext =
    parent === undefined
      ? context.active()
      : propagation.extract(ROOT_CONTEXT, { traceparent: parent });
  return tracer.startActiveSpan(name, { attributes }, parentContext, async (span) => {
    try {
      return await work();
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: String(error) });
      throw error;
    } finally {
      span.end();
    }
  });
}

/** The present span as a W3C traceparent, or the empty string if nothing is traced. */
export function currentTraceparent(): string {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent ?? '';
}
