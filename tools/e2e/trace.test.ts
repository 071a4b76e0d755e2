import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parse } from 'yaml';
import { packagePath } from '#installation';
import {
  createRepository,
  eventually,
  freeAddress,
  hasPromtool,
  promtool,
  query,
  readMetrics,
  startInstallation,
  until,
} from '#testing';

const KINDS = ['', 'internal', 'server', 'client', 'producer', 'consumer'];
const RUN_CARD = 'yardmaster.board.v1.WorkService/RunCard';
const TITLE = 'Follow me';

const spans = [];
const flat = (pairs) => Object.fromEntries(pairs.map((pair) => [pair.key, pair.value.stringValue]));
const receiver = createServer(async (request, response) => {
  for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
    for (const span of scopeSpans.flatMap((scope) => scope.spans)) {
      const attributes = flat([...resource.attributes, ...span.attributes]);
      spans.push({ ...span, ...attributes, kind: KINDS[span.kind] });
    }
  }
  response.end('{}');
});

let installation, monitor;
beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  monitor = await freeAddress();
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${receiver.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=trial',
    OTEL_BSP_SCHEDULE_DELAY: '100',
    YARDMASTER_MONITOR_LISTEN: monitor,
  };
  installation = await startInstallation({ env });
  await createRepository(join(installation.folder, 'repo'));
  const commands = ['--agent-command', 'echo hello > greeting', '--check', 'true'];
  await installation.cli('project', 'create', 'C', '--repo', 'repo', ...commands, '--auto-merge');
  await installation.cli('card', 'add', 'C', TITLE);
  await installation.cli('card', 'run', 'C-1');
  await until(async () => (await readMetrics(await scrape()))('merges_total'), 90_000);
  await installation.cli('card', 'add', 'C', 'Wait for a machine', '--tag', 'gpu');
  await installation.cli('card', 'run', 'C-2');
  await installation.cli('card', 'add', 'C', 'Put aside');
  await installation.cli('card', 'park', 'C-3');
}, 180_000);
afterAll(async () => {
  await installation?.close();
  receiver.close();
});

const scrape = async () => (await fetch(`http://${monitor}/metrics`)).text();
const named = (name) => spans.find((span) => span.name === name);
const chartFile = (name) => readFile(packagePath(`deploy/helm/yardmaster/files/${name}`), 'utf8');

function lineTo(span) {
  const parent = span.parentSpanId && spans.find(({ spanId }) => spanId === span.parentSpanId);
  return span.parentSpanId ? [...lineTo(parent), span] : [span];
}

async function logLine(file, message) {
  const lines = (await readFile(join(installation.home, 'logs', file), 'utf8')).trim().split('\n');
  return lines.map((line) => JSON.parse(line)).find(({ msg }) => msg === message);
}

describe('a trace', () => {
  it('follows a card from the call at the gateway to the runner', () =>
    eventually(() => {
      const line = lineTo(named('runner.attempt'));
      expect(line.map((span) => [span['yardmaster.service'], span.kind, span.name])).toEqual([
        ['gateway', 'server', `door ${RUN_CARD}`],
        ['board', 'server', RUN_CARD],
        ['board', 'producer', 'send wanted-jobs'],
        ['dispatcher', 'consumer', 'process wanted-jobs'],
        ['dispatcher', 'internal', 'assign job'],
        ['runner', 'internal', 'runner.attempt'],
      ]);
      expect(line[1]).toMatchObject({
        'service.name': 'yardmaster-services',
        'deployment.environment.name': 'trial',
        'rpc.system': 'grpc',
        'rpc.method': 'RunCard',
      });
      expect(line[3]).toMatchObject({ 'messaging.destination.name': 'wanted-jobs' });
      expect(line[5]).toMatchObject({
        'service.name': 'yardmaster-runner',
        'yardmaster.card': 'C-1',
      });
    }));

  it('goes on through the agent, the push and the check to the merge', () =>
    eventually(() => {
      const steps = ['runner.prepare', 'runner.agent', 'runner.push', 'runner.command', 'merge'];
      const roots = steps.map((step) => [step, lineTo(named(step))[0].name]);
      expect(roots).toEqual(steps.map((step) => [step, `door ${RUN_CARD}`]));
    }));

  it("is named in the runner's log", () =>
    eventually(async () => {
      const { traceId, spanId } = named('runner.attempt');
      const line = await logLine('runner.log', 'An attempt ended');
      expect(line).toMatchObject({ traceId, spanId, card: 'C-1' });
    }));
});

describe('a query', () => {
  const queries = () => spans.filter(({ name }) => name.startsWith('pg.'));

  it('is a child of the call that makes it', () =>
    eventually(() => {
      const own = queries().filter((span) => span.parentSpanId === named(RUN_CARD).spanId);
      expect(own).toContainEqual(
        expect.objectContaining({
          kind: 'client',
          'db.query.text': expect.stringContaining('INSERT INTO outbox'),
        }),
      );
    }));

  it("is recorded without its parameters or the database's password", () => {
    const recorded = JSON.stringify(queries());
    expect(recorded).toMatch(/INSERT INTO card_words/);
    expect(recorded).not.toContain(TITLE);
    expect(recorded).not.toContain('echo hello');
    expect(recorded).not.toMatch(/postgres(ql)?:\/\/[^"]*@/);
  });

  it('is left out when a loop polls', () => {
    // Every service has swept its outbox once a second since its start.
    const texts = queries().map((span) => span['db.query.text']);
    expect(texts.filter((text) => text.includes('published_at IS NULL AND'))).toEqual([]);
    expect(queries().filter((span) => !span.parentSpanId)).toEqual([]);
  });
});

describe('the metrics', () => {
  it('say what has happened and what waits, and hold no title', async () => {
    await eventually(async () => {
      const metric = await readMetrics(await scrape());
      expect({
        rounds: metric('rounds_total', { kind: 'work', outcome: 'finished' }),
        timed: metric('round_duration_seconds_count'),
        unknown: metric('unknown_usage_rounds_total', { unknown: 'cost' }),
        merges: metric('merges_total'),
        started: metric('queue_wait_seconds_count', { kind: 'round' }),
        queued: metric('queue_jobs', { tags: 'gpu', kind: 'round', waits_for: 'runner' }),
        parked: metric('parked_cards', { reason: 'person' }),
        runners: metric('runners', { state: 'ready' }),
      }).toEqual({
        rounds: 1,
        timed: 1,
        unknown: 1,
        merges: 1,
        started: 1,
        queued: 1,
        parked: 1,
        runners: 1,
      });
      expect(metric('rpc_calls_total', { method: 'WorkService/RunCard', code: 'OK' })).toBe(2);
      expect(metric('rpc_duration_seconds_count', { method: 'WorkService/RunCard' })).toBe(2);
      for (const name of ['outbox_events', 'consumer_lag_events', 'lost_attempts_total']) {
        expect([name, metric(name)]).toEqual([name, 0]);
      }
    });
    const text = await scrape();
    expect(text).not.toMatch(/^yardmaster_reading_success.* 0$/m);
    expect(text).not.toContain(TITLE);
  });

  async function queries() {
    const { groups } = parse(await chartFile('alerts.yaml'));
    const { panels } = JSON.parse(await chartFile('dashboard.json'));
    const users = [...groups[0].rules, ...panels.flatMap(({ targets = [] }) => targets)];
    return users.map(({ expr }) => expr.replaceAll(/\$__\w+/g, '5m'));
  }

  it('include all that a rule or a panel names, and are all in the manual', async () => {
    const text = await scrape();
    const served = new Set(text.match(/^\w+/gm));
    const used = (await queries()).join(' ').match(/\b(yardmaster|process|nodejs)_\w+/g);
    expect(used.filter((name) => !served.has(name))).toEqual([]);

    const manual = await readFile(packagePath('docs/monitoring.md'), 'utf8');
    const names = text.match(/(?<=^# TYPE yardmaster_)\w+/gm);
    expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  });

  (hasPromtool ? it : it.skip)("satisfy promtool, as do the panels' queries", async () => {
    await promtool(['check', 'metrics'], await scrape());
    const rules = (await queries()).map((expr, n) => ({ record: `query:${n}`, expr }));
    const file = join(installation.folder, 'queries.json');
    await writeFile(file, JSON.stringify({ groups: [{ name: 'queries', rules }] }));
    await promtool(['check', 'rules', file]);
  });
});

it('shows a fault of the database in the metrics, and in the log with its trace', async () => {
  await query(
    installation.env.YARDMASTER_DATABASE_URL,
    'ALTER TABLE board.cards RENAME TO mislaid',
  );
  await expect(installation.cli('card', 'run', 'C-3')).rejects.toThrow('The board service failed');

  const metric = await readMetrics(await scrape());
  expect(metric('reading_success', { reading: 'cards' })).toBe(0);
  expect(metric('parked_cards')).toBeUndefined();
  expect(metric('queue_jobs', { tags: 'gpu' })).toBe(1);
  expect(metric('rpc_calls_total', { service: 'board', code: 'INTERNAL' })).toBeGreaterThan(0);
  expect(metric('door_calls_total', { code: 'INTERNAL' })).toBeGreaterThan(0);
  await eventually(async () => {
    const { traceId, spanId } = await logLine('services.log', 'A call failed');
    const span = spans.find((each) => each.spanId === spanId);
    expect(span).toMatchObject({ traceId, 'yardmaster.service': 'board', status: { code: 2 } });
  });
});
