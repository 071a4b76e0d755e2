import { Controller, Inject, Module } from '@nestjs/common';
import { Consumes, Inbox, Outbox, topics } from '#bus';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { Connection } from '#rpc';
import { Allow, readers, Serves, startService } from '#service';
import {
  deleteStream,
  eventually,
  key,
  openTestbed,
  person,
  readMetrics,
  service,
  until,
} from '#testing';

const runner = { kind: 'runner', id: 'r', name: 'r', projects: [], tags: [] };
const seen = [];
let streamEnded = false;
let poisoned = true;

const { appendTranscript, readTranscript } = TranscriptServiceDefinition.methods;

@Serves({ ...TranscriptServiceDefinition, methods: { appendTranscript, readTranscript } })
class Transcripts {
  constructor(
    @Inject(Database) private database,
    @Inject(Outbox) private outbox,
  ) {}

  @Allow({ service: true })
  async appendTranscript({ attempt }) {
    await this.database.transaction(async (tx) => {
      this.outbox.put(tx, topics.project, topics.project.type.create({ key: attempt }), {
        live: false,
      });
      if (attempt === 'REFUSED') throw new Refusal('ABORTED', 'TEST', 'Não.');
      if (attempt === 'BROKEN') throw new Error('a secret detail');
    });
  }

  @Allow(readers)
  async *readTranscript({ card, job }, caller) {
    try {
      for (;;) yield { events: [], cursor: `${card} ${job} ${caller.name}` };
    } finally {
      streamEnded = true;
    }
  }
}

@Serves(RunnerServiceDefinition)
class Runners {
  @Allow({ runner: true })
  async *connect(requests) {
    for await (const { attempts } of requests) {
      if (attempts.length === 0) throw new Refusal('INVALID_ARGUMENT', 'EMPTY', 'Name one.');
      yield { welcome: { heartbeatMs: attempts.length, leaseMs: 0 } };
    }
  }

  @Allow({ runner: true })
  async reportAttempt() {}
}

@Controller()
class Projects {
  constructor(@Inject(Inbox) private inbox) {}

  @Consumes(topics.project)
  onProject(event) {
    return this.inbox.apply(event, async () => {
      if (event.key === 'POISON' && poisoned) throw new Error('cannot be applied');
      seen.push(`${event.key}${event.message.name}`);
    });
  }
}

function serviceOf(name, controllers) {
  @Module({ controllers })
  class SampleModule {}
  return (env) =>
    startService({ name, modules: [SampleModule], entities: [], migrations: [] }, env);
}
const startFleet = serviceOf('fleet', [Transcripts]);
const startDispatcher = serviceOf('dispatcher', [Runners, Projects]);

let testbed;
beforeAll(async () => {
  testbed = await openTestbed({
    YARDMASTER_LOG_LEVEL: 'silent',
    YARDMASTER_RETRY_SET_ASIDE_MS: '200',
  });
  await Promise.all([testbed.start(startFleet), testbed.start(startDispatcher)]);
});
afterAll(() => testbed.close());

const append = (attempt) =>
  testbed.client(TranscriptServiceDefinition, service).appendTranscript({ attempt });
const read = (caller, card, job = '') =>
  testbed.client(TranscriptServiceDefinition, caller).readTranscript({ card, job });

describe('calls', () => {
  it('refuses a call that the gateway has not signed', async () => {
    const connection = new Connection(testbed.env.YARDMASTER_FLEET_ADDRESS, { peer: 'Fleet' });
    const call = connection.client(TranscriptServiceDefinition).appendTranscript({});
    await expect(call).rejects.toMatchObject({ code: 'UNAUTHENTICATED', reason: 'UNSIGNED' });
    connection.close();
  });

  it('refuses a kind of caller that the method does not allow', async () => {
    const call = testbed.client(TranscriptServiceDefinition, key()).appendTranscript({});
    await expect(call).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
    const labels = { service: 'fleet', code: 'PERMISSION_DENIED' };
    expect((await readMetrics())('rpc_calls_total', labels)).toBe(1);
  });

  it("reads a key in any case, and leaves the rest of a revert's as it is", async () => {
    for await (const { cursor } of read(person('viewer', 'C'), 'c-revert-3')) {
      expect(cursor).toMatch(/^C-revert-3 /);
      break;
    }
    expect.hasAssertions();
  });

  it('tells an outsider that the card does not exist', async () => {
    await expect(read(person('owner', 'B'), 'A-1').next()).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
  });

  it('passes on a refusal, and nothing of any other error', async () => {
    await expect(append('REFUSED')).rejects.toMatchObject({ code: 'ABORTED', message: 'Não.' });
    await expect(append('BROKEN')).rejects.toThrow(/^The fleet service failed; try again/);
  });

  it('ends an endless stream when its reader leaves', async () => {
    for await (const { cursor } of read(person('viewer', 'A'), 'a-1', 'x\0y')) {
      expect(cursor).toBe('A-1 x\uFFFDy viewer');
      break;
    }
    await until(() => streamEnded);
  });

  it('streams both ways, until either side ends', async () => {
    const client = testbed.client(RunnerServiceDefinition, runner);
    async function exchange(...requests) {
      const answers = [];
      for await (const { welcome } of client.connect(requests)) answers.push(welcome.heartbeatMs);
      return answers;
    }
    expect(await exchange({ attempts: ['a'] }, { attempts: ['a', 'b'] })).toEqual([1, 2]);
    await expect(exchange({ attempts: [] })).rejects.toMatchObject({ reason: 'EMPTY' });
  });

  it('does not start with a wrong setting, and names it', async () => {
    await expect(testbed.start(startFleet, { YARDMASTER_NATS_URL: 'http://x' })).rejects.toThrow(
      /^The setting YARDMASTER_NATS_URL is wrong/,
    );
  });
});

describe('events', () => {
  it('delivers what was committed, and not what was rolled back', async () => {
    await append('REFUSED').catch(() => undefined);
    await append('KEPT');
    await until(() => seen.includes('KEPT'));
    expect(seen).not.toContain('REFUSED');
  });

  it('passes over a repeated or older snapshot', async () => {
    await testbed.publish(topics.project, { key: 'V', name: '5' }, { at: 5 });
    await until(() => seen.includes('V5'));
    for (const at of [5, 4, 6])
      await testbed.publish(topics.project, { key: 'V', name: `${at}` }, { at });
    await until(() => seen.includes('V6'));
    expect(seen.filter((each) => each.startsWith('V'))).toEqual(['V5', 'V6']);
  });

  it('publishes what a crash left in the outbox', async () => {
    await testbed.query(
      `INSERT INTO fleet.outbox (topic, key, version, payload, traceparent, live)
       VALUES ('project', 'LEFT', 1, '', '', false)`,
    );
    await until(() => seen.includes('LEFT'));
  });

  it('shows how long an event has been waiting to be published', async () => {
    // NATS takes no message of this size.
    await testbed.query(
      `INSERT INTO fleet.outbox (topic, key, version, payload, traceparent, live, written_at)
       VALUES ('project', 'HUGE', 1, repeat('x', 9000000)::bytea, '', false, now() - interval '1 hour')`,
    );
    const metric = await readMetrics();
    await testbed.query(`DELETE FROM fleet.outbox WHERE key = 'HUGE'`);
    expect(metric('outbox_lag_seconds', { service: 'fleet' })).toBeGreaterThanOrEqual(3600);
  });

  it('makes a dead letter of an event that keeps failing, goes on with others, and tries it again', async () => {
    await append('POISON');
    await append('NEXT');
    await until(() => seen.includes('NEXT'));
    expect((await readMetrics())('consumer_lag_events', { topic: 'project' })).toBeGreaterThan(0);
    const deadLetters = () => testbed.query('SELECT key, error FROM dispatcher.set_aside');
    await eventually(async () =>
      expect(await deadLetters()).toEqual([{ key: 'POISON', error: 'Error: cannot be applied' }]),
    );
    expect((await readMetrics())('set_aside_events', { service: 'dispatcher' })).toBe(1);
    poisoned = false;
    await until(() => seen.includes('POISON'));
    await eventually(async () => expect(await deadLetters()).toEqual([]));
  });

  it('sends again what NATS acknowledged and then lost', async () => {
    await testbed.query(
      `INSERT INTO fleet.outbox (topic, key, version, payload, traceparent, live, published_at)
       VALUES ('project', 'LOST', 1, '', '', false, now() - interval '1 hour')`,
    );
    await deleteStream(testbed.env.YARDMASTER_NATS_URL, testbed.env.YARDMASTER_NATS_PREFIX);
    await until(() => seen.includes('LOST'));
  });
});
