/**
 * Sends this process's traces to the OTLP endpoint that the standard OpenTelemetry variables name.
 * With none named, the SDK is not even loaded. Returns a function that sends what is left.
 */
export async function startTelemetry(serviceName: string): Promise<() => Promise<void>> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT } = process.env;
  if (!OTEL_EXPORTER_OTLP_ENDPOINT && !OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
    return () => Promise.resolve();
  }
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
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return () => sdk.shutdown();
}
