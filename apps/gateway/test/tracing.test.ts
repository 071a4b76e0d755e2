import { NodeSDK, tracing } from '@opentelemetry/sdk-node';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { currentTraceparent, inSpan } from '#telemetry';
import { openGateway } from './gateway.js';

const GET_CALLER = 'gateway.v1.LoginService/GetCaller';
const exporter = new tracing.InMemorySpanExporter();
const sdk = new NodeSDK({
  autoDetectResources: false,
  spanProcessors: [new tracing.SimpleSpanProcessor(exporter)],
  metricReaders: [],
  logRecordProcessors: [],
});

let gateway;
beforeAll(async () => {
  sdk.start();
  gateway = await openGateway();
});
afterAll(async () => {
  await gateway.close();
  await sdk.shutdown();
});

it.each([
  ['gRPC', () => gateway.client(LoginServiceDefinition, gateway.admin).getCaller({})],
  [
    'Connect',
    () =>
      gateway.post(
        GET_CALLER,
        {},
        { authorization: `Bearer ${gateway.admin}`, traceparent: currentTraceparent() },
      ),
  ],
])("puts the gateway's span between the caller's and the service's, over %s", async (_, call) => {
  exporter.reset();
  await inSpan('click', {}, call);
  const spans = exporter.getFinishedSpans();
  const childOf = (parent) =>
    spans.find((span) => span.parentSpanContext?.spanId === parent.spanContext().spanId);
  const gatewaySpan = childOf(spans.find(({ name }) => name === 'click'));
  expect([gatewaySpan.name, childOf(gatewaySpan).name]).toEqual([
    `door yardmaster.${GET_CALLER}`,
    `yardmaster.${GET_CALLER}`,
  ]);
});
