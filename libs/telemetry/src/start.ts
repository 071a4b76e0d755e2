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
  const sdk = new NodeSDK({
    serviceName: `yardmaster-${serviceName}`,
    // Only OTEL_RESOURCE_ATTRIBUTES: the process's detector would send its command line.
    resourceDetectors: [resources.envDetector],
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return () => sdk.shutdown();
}
