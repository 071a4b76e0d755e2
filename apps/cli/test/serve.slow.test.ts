import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { eventually, freeAddress, prepareInstallation } from '#testing';

it('is alive while it waits for Postgres, ready once it serves, and unready as it stops', async () => {
  const [monitor, detour] = [await freeAddress(), await freeAddress()];
  const installation = await prepareInstallation();
  const postgres = new URL(installation.env.YARDMASTER_DATABASE_URL);
  const relay = createServer((socket) => {
    pipeline(socket, connect(Number(postgres.port), postgres.hostname), socket, () => undefined);
  });
  const get = async (path) => {
    const response = await fetch(`http://${monitor}${path}`);
    return `${response.status} ${await response.text()}`;
  };
  const answers = (path, text) => eventually(async () => expect(await get(path)).toMatch(text));
  const serving = installation.raw(['serve', 'review'], {
    env: {
      YARDMASTER_DATABASE_URL: Object.assign(new URL(postgres), { host: detour }).href,
      YARDMASTER_ENCRYPTION_KEY: 'k'.repeat(32),
      YARDMASTER_REVIEW_ADDRESS: await freeAddress(),
      YARDMASTER_MONITOR_LISTEN: monitor,
      YARDMASTER_SHUTDOWN_DELAY_MS: '2000',
      YARDMASTER_NATS_REPLICA: '3',
    },
  });
  try {
    await answers('/readyz', /^503 .*Waiting for Postgres/s);
    expect(await get('/healthz')).toBe('200 alive\n');
    await once(relay.listen(Number(detour.split(':')[1]), '127.0.0.1'), 'listening');
    await answers('/readyz', '200 ready');
    expect(await get('/metrics')).toMatch(/^200 # HELP/);

    serving.kill('SIGTERM');
    await answers('/readyz', '503 The process is stopping.');
    const { exitCode, stderr } = await serving;
    expect(exitCode).toBe(0);
    expect(stderr).toContain('did you mean YARDMASTER_NATS_REPLICAS?');
  } finally {
    await installation.close();
    relay.close();
  }
});
