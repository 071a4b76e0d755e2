import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createRepository, eventually, startInstallation } from '#testing';

it('follows a card in one trace from the call at the gateway to the runner', async () => {
  const spans = [];
  const receiver = createServer(async (request, response) => {
    for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value
        .stringValue;
      spans.push(
        ...scopeSpans.flatMap((scope) => scope.spans).map((span) => ({ ...span, service })),
      );
    }
    response.end('{}');
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${receiver.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '100',
  };
  const yard = await startInstallation({ args: ['--split'], env });
  try {
    await createRepository(join(yard.folder, 'repo'));
    await yard.cli('project', 'create', 'C', '--repo', 'repo', '--agent-command', 'true');
    await yard.cli('card', 'add', 'C', 'Trace me');
    await yard.cli('card', 'run', 'C-1');

    await eventually(() => {
      const line = [spans.find(({ service }) => service === 'yardmaster-runner')];
      while (line[0].parentSpanId)
        line.unshift(spans.find(({ spanId }) => spanId === line[0].parentSpanId));
      expect(line[0].name).toContain('RunCard');
      expect([...new Set(line.map(({ service }) => service))]).toEqual(
        ['gateway', 'board', 'dispatcher', 'runner'].map((name) => `yardmaster-${name}`),
      );
    });
  } finally {
    await yard.close();
    receiver.close();
  }
}, 120_000);
