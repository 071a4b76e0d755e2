import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { topics } from '#bus';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { freeAddress, openTestbed, service, until } from '#testing';
import { hold, sampleService } from './sample-service.js';

let testbed;
beforeAll(async () => {
  testbed = await openTestbed({
    YARDMASTER_LOG_LEVEL: 'silent',
    YARDMASTER_SHUTDOWN_GRACE_MS: '30000',
  });
});
afterAll(() => testbed.close());

async function replica(settings = {}, migrations = []) {
  const sample = sampleService(migrations);
  const listen = settings.YARDMASTER_FLEET_LISTEN ?? (await freeAddress());
  const running = await testbed.start(sample.start, {
    ...settings,
    YARDMASTER_FLEET_LISTEN: listen,
  });
  const client = testbed.client(TranscriptServiceDefinition, service, listen);
  return Object.assign(sample, running, { client, listen });
}

describe('migrations', () => {
  const first = {
    name: 'First1000000000001',
    sql: 'CREATE TABLE note (a int); INSERT INTO note VALUES (1)',
  };
  const second = { name: 'Second1000000000002', sql: 'ALTER TABLE note ADD b int DEFAULT 2' };

  it('run once when replicas start together, and do not keep an older version out', async () => {
    const together = await Promise.all([1, 2, 3].map(() => replica({}, [first, second])));
    const older = await replica({}, [first]);
    await older.client.appendTranscript({ attempt: 'OLDER' });
    expect(await testbed.query('SELECT * FROM fleet.note')).toEqual([{ a: 1, b: 2 }]);
    await Promise.all([...together, older].map((one) => one.stop()));
  });
});

describe('exclusive work', () => {
  const holders = `SELECT pid FROM pg_locks WHERE locktype = 'advisory'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND pid IN (SELECT pid FROM pg_stat_activity WHERE query LIKE 'SELECT pg_try_advisory_lock%')`;

  it('keeps its connection but not its lock, and hears when both are lost', async () => {
    const [one, other] = [await replica(), await replica()];
    const canWork = ({ database }) => database.exclusively('work', async () => undefined);
    const failing = one.database.exclusively('work', async () => {
      expect([await canWork(one), await canWork(other)]).toEqual([false, false]);
      throw new Error('It failed');
    });
    await expect(failing).rejects.toThrow('It failed');
    expect(await canWork(other)).toBe(true);

    let pid;
    await one.database.exclusively('work', async () => ([{ pid }] = await testbed.query(holders)));
    await one.database.exclusively('work', async (lost) => {
      expect(await testbed.query(holders)).toEqual([{ pid }]);
      await testbed.query('SELECT pg_terminate_backend($1, 5000)', [pid]);
      await until(() => lost.aborted);
    });
    expect(await canWork(one)).toBe(true);
    await Promise.all([one.stop(), other.stop()]);
  });
});

describe('a replica that hangs', () => {
  it('loses its transaction, and with it the locks that others wait for', async () => {
    const one = await replica({ YARDMASTER_SILENCE_MS: '500' });
    const lock = 'SELECT pg_advisory_xact_lock(1)';
    const hung = one.database.transaction(async (tx) => {
      await tx.query(lock);
      await testbed.query(lock);
    });
    await expect(hung).rejects.toThrow();
    expect(await one.database.answers()).toBe(true);
    await one.stop();
  });

  it('is left by its callers, long before their deadline', async () => {
    const one = await replica();
    const [host, port] = one.listen.split(':');
    const sockets = [];
    const way = createServer((near) => {
      const far = connect(port, host);
      sockets.push(near, far);
      near.pipe(far).pipe(near);
    });
    await once(way.listen(0, host), 'listening');
    const address = `${host}:${way.address().port}`;
    const other = await replica({
      YARDMASTER_FLEET_ADDRESS: address,
      YARDMASTER_SILENCE_MS: '500',
    });
    await until(() => other.peer.appendTranscript({ attempt: 'HEARD' }));

    for (const socket of sockets) socket.unpipe();
    const call = other.peer.appendTranscript({ attempt: 'UNHEARD' });
    await expect(call).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    for (const socket of sockets) socket.destroy();
    way.close();
    await Promise.all([one.stop(), other.stop()]);
  });
});

describe('a stop', () => {
  it('ends streams at once, and lets a call and an event finish', async () => {
    const one = await replica();
    const release = hold(one);
    const stream = one.client.readTranscript({});
    await stream.next();
    const call = one.client.appendTranscript({ attempt: 'SLOW' });
    await testbed.publish(topics.project, { key: 'SLOW_EVENT' });
    await until(() => one.calls.includes('SLOW') && one.events.includes('SLOW_EVENT'));

    const stopped = one.stop();
    await expect(stream.next()).rejects.toMatchObject({ code: 'UNAVAILABLE', reason: 'STOPPING' });
    release();
    await Promise.all([call, stopped]);
    expect(await testbed.query(`SELECT FROM fleet.inbox WHERE key = 'SLOW_EVENT'`)).toHaveLength(1);
  });

  it('cuts a call that outlasts the grace period', async () => {
    const one = await replica({ YARDMASTER_SHUTDOWN_GRACE_MS: '100' });
    hold(one);
    const failure = one.client.appendTranscript({ attempt: 'SLOW' }).catch((error) => error);
    await until(() => one.calls.includes('SLOW'));
    await one.stop();
    expect(await failure).toMatchObject({ retryable: true });
  });

  it('fails no call, and repeats none, while replicas are replaced in turn', async () => {
    const addresses = [await freeAddress(), await freeAddress()];
    const at = (address) => replica({ YARDMASTER_FLEET_LISTEN: address });
    const replicas = await Promise.all(addresses.map(at));
    const { peer } = await replica({ YARDMASTER_FLEET_ADDRESS: addresses.join(', ') });
    let [sent, replaced] = [0, false];
    const callers = [1, 2, 3, 4].map(async () => {
      while (!replaced) await peer.appendTranscript({ attempt: `CALL${sent++}` });
    });
    const replacing = async () => {
      await until(() => replicas.every(({ calls }) => calls.length > 5));
      for (const [index, address] of addresses.entries()) {
        await replicas[index].stop();
        replicas.push(await at(address));
      }
      await until(() => replicas.every(({ calls }) => calls.length > 5));
    };
    await Promise.all([...callers, replacing().finally(() => (replaced = true))]);
    expect(replicas.flatMap(({ calls }) => calls)).toHaveLength(sent);
  });
});

describe('settings', () => {
  const postgres = 'postgres://127.0.0.1:1/none';
  it.each([
    ['BOARD_ADDRESS', '127.0.0.1:99999', 'expected HOST:PORT'],
    ['FLEET_LISTEN', '127.0.0.1:1,127.0.0.1:2', 'expected one HOST:PORT'],
    ['DATABASE_URL', `${postgres}?sslmode=prefer`, 'expected an sslmode of'],
    ['FLEET_DATABASE_URL', `${postgres}?sslrootcert=/none.pem`, '/none.pem cannot be read'],
    ['DATABASE_POOL_SIZE', 'many', 'expected a whole number'],
    ['NATS_URL', 'nats://127.0.0.1:1,127.0.0.1:2', 'expected nats://HOST:PORT'],
    ['NATS_CA', 'package.json', 'holds no certificate'],
    ['NATS_CREDS', 'package.json', 'holds no user JWT'],
    ['NATS_KEY', '-----BEGIN PRIVATE KEY-----\nsecret', 'wrong: it is not a path;'],
    ['INTERNAL_TLS_CERT', 'package.json', 'go together'],
    ['SHUTDOWN_GRACE_MS', '10s', 'expected a number of milliseconds'],
  ])('%s=%j stops the start', async (name, value, cause) => {
    const start = testbed.start(sampleService().start, { [`YARDMASTER_${name}`]: value });
    await expect(start).rejects.toThrow(`YARDMASTER_${name} `);
    await expect(start).rejects.toThrow(cause);
  });

  it('names an address that is taken', async () => {
    const settings = { YARDMASTER_FLEET_LISTEN: await freeAddress() };
    await replica(settings);
    await expect(replica(settings)).rejects.toThrow(/EADDRINUSE.*YARDMASTER_FLEET_LISTEN/);
  });
});
