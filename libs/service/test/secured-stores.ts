import { execa } from 'execa';
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { accountFor, ensureProgram, preparePostgres } from '#embedded';
import { freeAddress, until } from '#testing';

export const PASSWORD = 'p@ss,word';

/** Makes an authority, and a certificate from it for 127.0.0.1. Returns the files' paths. */
export async function certify(folder, name) {
  const [ca, caKey, cert, key] = ['ca.pem', 'ca.key', 'pem', 'key'].map((end) =>
    join(folder, `${name}.${end}`),
  );
  const make = (...args) =>
    execa('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...args]);
  await make('-out', ca, '-keyout', caKey, '-subj', `/CN=${name} authority`);
  await make(
    ...['-out', cert, '-keyout', key, '-subj', `/CN=${name}`, '-CA', ca, '-CAkey', caKey],
    ...['-addext', 'subjectAltName=IP:127.0.0.1', '-addext', 'basicConstraints=CA:FALSE'],
  );
  return { ca, cert, key };
}

/** A Postgres that takes nothing but TLS. */
export async function securedPostgres(folder, { cert, key }) {
  const port = Number((await freeAddress()).split(':')[1]);
  const server = await preparePostgres({ folder, port, password: PASSWORD });
  const data = join(folder, 'data');
  await copyFile(cert, join(data, 'server.crt'));
  await copyFile(key, join(data, 'server.key'));
  await writeFile(join(data, 'postgresql.auto.conf'), 'ssl = on\n');
  await writeFile(join(data, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 scram-sha-256\n');
  const account = await accountFor(data);
  if (account) await execa('chown', ['-R', `${account.uid}`, data]);
  return { url: server.url, ...(await server.start()) };
}

export async function startNats(folder, name, config) {
  const listen = await freeAddress();
  const file = join(folder, `${name}.conf`);
  const jetstream = { store_dir: join(folder, name) };
  await writeFile(
    file,
    JSON.stringify({ server_name: name, listen, jetstream, ...config }, null, 2),
  );
  const { path } = await ensureProgram('nats-server', {});
  const running = execa(path, ['--config', file], { reject: false });
  let log = '';
  running.stderr.on('data', (chunk) => (log += chunk));
  await until(() => log.includes('Server is ready') || Promise.reject(new Error(log)));
  return { name, listen, kill: async () => (running.kill('SIGKILL'), void (await running)) };
}

/** Three servers that ask for a certificate and a password. */
export async function securedCluster(folder, { ca, cert, key }) {
  const peers = [await freeAddress(), await freeAddress(), await freeAddress()];
  return Promise.all(
    peers.map((listen, index) =>
      startNats(folder, `node${index}`, {
        tls: { ca_file: ca, cert_file: cert, key_file: key, verify: true },
        authorization: { user: 'testbed', password: PASSWORD },
        cluster: { name: 'testbed', listen, routes: peers.map((peer) => `nats://${peer}`) },
      }),
    ),
  );
}
