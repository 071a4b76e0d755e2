import { agentFor, proxyFor } from '#company-proxy';

/**
 * Sends this process's traces to the OTLP endpoint that the standard OpenTelemetry variables name.
 * With none named, the SDK is not even loaded. Returns a function that sends what is left.
 */
export async function startTelemetry(serviceName: string): Promise<() => Promise<void>> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT } = process.env;
  const endpoint = OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!endpoint) return () => Promise.resolve();
  const { NodeSDK, resources } = await import('@opentelemetry/sdk-node');
  const { PgInstrumentation } = await import('@opentelemetry/instrumentation-pg');
  const sdk = new NodeSDK({
    serviceName: `yardmaster-${serviceName}`,
    // Detect only OTEL_RESOURCE_ATTRIBUTES. The process detector would send the command line.
    resourceDetectors: [resources.envDetector],
    // The instrumentation patches pg as it is loaded, so nothing may import pg before this runs.
    // A query outside a span, as in a polling loop, would otherwise be a trace of its own.
    instrumentations: [
      new PgInstrumentation({ requireParentSpan: true, ignoreConnectSpans: true }),
    ],
    traceExporter: await exporterThroughProxy(endpoint),
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return () => sdk.shutdown();
}

/** Returns nothing where the exporter that the SDK chooses will do. */
async function exporterThroughProxy(endpoint: string) {
  const { env } = process;
  const url = URL.parse(endpoint.includes('://') ? endpoint : `https://${endpoint}`);
  if (!url || (env.OTEL_TRACES_EXPORTER || 'otlp') !== 'otlp') return undefined;
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL;
  if (protocol === 'grpc') {
    // gRPC prefers these to the usual variables, under which it would use the proxy for loopback too.
    const proxy = proxyFor(url);
    if (proxy) env.grpc_proxy ??= proxy;
    else env.no_grpc_proxy ??= url.hostname;
    return undefined;
  }
  const agent = await agentFor(url);
  if (!agent) return undefined;
  const { OTLPTraceExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  return new OTLPTraceExporter({ httpAgentOptions: () => agent });
}
