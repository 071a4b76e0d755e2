import { execa } from 'execa';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import which from 'which';
import { freeAddress, provideFromConda, scratchFolder, until } from '#testing';

/** Starts a real kube-apiserver and etcd on loopback. With no controller or node, it starts no pod. */
export async function startApiServer() {
  if (!which.sync('etcd', { nothrow: true })) {
    throw new Error('This test needs etcd; run: sudo apt-get install etcd-server');
  }
  const source = { name: 'kubernetes-server', version: '1.34.3' };
  const program = await provideFromConda('kube-apiserver', source);
  const scratch = await scratchFolder();
  const [address, store, peer] = [await freeAddress(), await freeAddress(), await freeAddress()];
  const token = randomUUID();
  const ca = join(scratch.path, 'apiserver.crt');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const files = {
    tokens: `${token},admin,admin,system:masters\n`,
    'accounts.key': privateKey.export({ type: 'sec1', format: 'pem' }),
    kubeconfig: JSON.stringify({
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      clusters: [
        { name: 'test', cluster: { server: `https://${address}`, 'certificate-authority': ca } },
      ],
      users: [{ name: 'test', user: { token } }],
    }),
  };
  for (const [name, content] of Object.entries(files)) {
    await writeFile(join(scratch.path, name), content, { mode: 0o600 });
  }

  const run = execa({
    cwd: scratch.path,
    reject: false,
    env: { ETCD_UNSUPPORTED_ARCH: process.arch },
  });
  const processes = [
    run('etcd', [
      ...[`--listen-client-urls=http://${store}`, `--advertise-client-urls=http://${store}`],
      ...[`--listen-peer-urls=http://${peer}`, `--initial-advertise-peer-urls=http://${peer}`],
      `--initial-cluster=default=http://${peer}`,
    ]),
    run(program, [
      ...[`--etcd-servers=http://${store}`, '--cert-dir=.', '--token-auth-file=tokens'],
      ...['--bind-address=127.0.0.1', `--secure-port=${address.split(':')[1]}`],
      ...['--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none'],
      ...['--service-account-issuer=test', '--service-account-key-file=accounts.key'],
      ...[
        '--service-account-signing-key-file=accounts.key',
        '--service-cluster-ip-range=10.0.0.0/24',
      ],
      // No controller is there to make a namespace's default account.
      '--disable-admission-plugins=ServiceAccount',
    ]),
  ];

  /** Gets a path, or posts an object to it. */
  async function call(path: string, object?: object) {
    const sent = request(`https://${address}${path}`, {
      method: object ? 'POST' : 'GET',
      ca: await readFile(ca),
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    });
    const [response] = (await once(sent.end(object && JSON.stringify(object)), 'response')) as [
      IncomingMessage,
    ];
    const body = await text(response);
    if ((response.statusCode ?? 0) >= 300) throw new Error(body);
    return body.startsWith('{') ? (JSON.parse(body) as unknown) : body;
  }

  async function stop() {
    await Promise.all(processes.map((each) => (each.kill('SIGKILL'), each)));
    await scratch.remove();
  }

  let ended = undefined as { stderr: unknown } | undefined;
  void Promise.race(processes).then((result) => (ended = result));
  await until(() => ended ?? call('/readyz'), 300_000).catch(
    (error: unknown) => (ended = { stderr: error }),
  );
  if (ended) {
    const { stderr } = ended;
    await stop();
    throw new Error(`The API server did not start: ${String(stderr).slice(-2000)}`);
  }
  return { kubeconfig: join(scratch.path, 'kubeconfig'), call, stop };
}
