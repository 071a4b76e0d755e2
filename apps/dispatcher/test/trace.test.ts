import { NodeSDK, tracing } from '@opentelemetry/sdk-node';
import { Bus, topics } from '#bus';
import { WantedJobs } from '#contracts/dispatcher/v1/job';
import { encode } from '#rpc';
import { createLogger } from '#telemetry';
import { openDispatcher, round } from './dispatcher-testbed.js';

const sdk = new NodeSDK({
  autoDetectResources: false,
  spanProcessors: [new tracing.NoopSpanProcessor()],
  metricReaders: [],
  logRecordProcessors: [],
});

let d;
let bus;
beforeAll(async () => {
  sdk.start();
  d = await openDispatcher();
  const { YARDMASTER_NATS_URL: url, YARDMASTER_NATS_PREFIX: prefix } = d.testbed.env;
  bus = await Bus.open({ url, prefix, service: 'board', logger: createLogger('board', 'silent') });
});
afterAll(async () => {
  await bus.close();
  await d.testbed.close();
  await sdk.shutdown();
});

it('carries the trace of the event that made a job to a runner that comes later', async () => {
  const project = await d.project();
  const job = round();
  const trace = 'ab'.repeat(16);
  const wanted = { owner: 'board', project: project.key, card: `${project.key}-1`, jobs: [job] };
  await bus.publish({
    topic: topics.wantedJobs.name,
    key: topics.wantedJobs.keyOf(wanted),
    version: '1',
    payload: encode(WantedJobs, WantedJobs.create(wanted)),
    traceparent: `00-${trace}-${'cd'.repeat(8)}-01`,
  });
  await d.taken(job);
  const runner = await project.runner();
  expect((await runner.assigned(job.id)).traceparent).toMatch(`00-${trace}-`);
});
