import { execa } from 'execa';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { SignOnServiceDefinition } from '#contracts/gateway/v1/sign_on';
import { Git } from '#git';
import {
  freeAddress,
  listenOnLoopback,
  prepareInstallation,
  startBotApi,
  startGitHub,
  until,
} from '#testing';
import { startCompanyProxy } from '#testing/company-proxy';

const inCompany = (url, name) => url.replace('127.0.0.1', `${name}.company.test`);

let installation, proxy, github, bot, servers, plain, secure, ca;
/** What reached the two web servers, as HOST/PATH. */
const requests = [];

function answer(request, response) {
  const { headers, url } = request;
  const leaked = headers['proxy-authorization'] ? ' with the password' : '';
  requests.push(headers.host.replace(/:\d+$/, '') + url + leaked);
  if (url === '/moved') return response.writeHead(307, { location: '/elsewhere' }).end();
  const issuer = `https://${headers.host}`;
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ issuer, authorization_endpoint: `${issuer}/authorize` }));
}

beforeAll(async () => {
  [proxy, github, bot] = await Promise.all([startCompanyProxy(), startGitHub(), startBotApi()]);
  installation = await prepareInstallation({ env: proxy.env });
  const { folder, env } = installation;
  ca = join(folder, 'cert.pem');
  const subject = ['-subj', '/CN=company', '-addext', 'subjectAltName=DNS:*.company.test'];
  const files = ['-out', ca, '-keyout', join(folder, 'key.pem')];
  await execa('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...files, ...subject]);
  const identity = { cert: await readFile(ca), key: await readFile(join(folder, 'key.pem')) };
  servers = [createServer(answer), createTlsServer(identity, answer)];
  plain = `http://127.0.0.1:${await listenOnLoopback(servers[0])}`;
  secure = `https://127.0.0.1:${await listenOnLoopback(servers[1])}`;
  Object.assign(env, bot.env, {
    NODE_EXTRA_CA_CERTS: ca,
    YARDMASTER_TELEGRAM_API: inCompany(bot.env.YARDMASTER_TELEGRAM_API, 'telegram'),
    YARDMASTER_OIDC_ISSUER: inCompany(secure, 'id'),
    YARDMASTER_OIDC_CLIENT_ID: 'yardmaster',
    YARDMASTER_TLS_CERT: ca,
    YARDMASTER_TLS_KEY: join(folder, 'key.pem'),
    OTEL_EXPORTER_OTLP_ENDPOINT: inCompany(secure, 'traces'),
    OTEL_BSP_SCHEDULE_DELAY: '200',
  });
  await installation.up(['--no-runner']);
  const create = ['project', 'create', 'G', '--agent-command', 'echo hello >greeting'];
  const repository = ['--repo', inCompany(github.createRepository().url, 'github')];
  const forge = ['--forge', 'github', '--token-file', '-'];
  const input = github.token;
  expect((await installation.raw([...create, ...repository, ...forge], { input })).stderr).toBe('');
}, 180_000);

afterAll(async () => {
  await installation.raw(['runner', 'stop-agents'], { env: elsewhere() });
  await installation.close();
  for (const server of servers) server.close().closeAllConnections();
  await Promise.all([proxy.close(), github.close(), bot.close()]);
});

const elsewhere = () => ({ YARDMASTER_HOME: join(installation.folder, 'other-machine') });

it('lets a runner reach the server, and both reach GitHub, through the proxy', async () => {
  const { token } = await installation.cli('runner', 'token');
  const url = inCompany(installation.grpc, 'yard');
  const start = ['runner', 'start', '--url', url, '--token', token, '--ca', ca, '--unsandboxed'];
  const runner = installation.raw(start, { env: elsewhere() });
  await installation.cli('card', 'add', 'G', 'Greet');
  await installation.cli('card', 'run', 'G-1');
  const shop = github.repositories.get('acme/shop');
  const pull = await until(() => shop.pulls.find(({ draft }) => !draft), 90_000);
  expect(shop.bare.git(['show', `${pull.headSha}:greeting`]).trim()).toBe('hello');
  runner.kill('SIGINT');
  await runner;
}, 120_000);

it('lets the CLI reach the server, and blames the proxy in one sentence', async () => {
  const { token } = await installation.cli('key', 'create', 'remote');
  const url = inCompany(installation.grpc, 'yard');
  const env = { ...elsewhere(), YARDMASTER_URL: url, YARDMASTER_TOKEN: token, YARDMASTER_CA: ca };
  expect(await installation.raw(['whoami'], { env })).toMatchObject({ exitCode: 0, stderr: '' });
  const https_proxy = `http://clerk:wrong@${proxy.address}`;
  const { stderr } = await installation.raw(['whoami'], { env: { ...env, https_proxy } });
  expect(stderr).toContain(`cannot be reached through the proxy ${proxy.address};`);
  expect(stderr).not.toMatch(/\n|wrong/);
});

it('posts webhooks through the proxy, follows no redirect, and says what the proxy refused', async () => {
  async function deliver(url) {
    const { webhook } = await installation.cli('webhook', 'add', 'G', url);
    const { stderr } = await installation.raw(['webhook', 'test', 'G', webhook.id]);
    return stderr;
  }
  expect(await deliver(`${inCompany(plain, 'hooks')}/plain`)).toBe('');
  expect(await deliver(`${plain}/loopback`)).toBe('');
  expect(await deliver(`${inCompany(secure, 'hooks')}/moved`)).toContain('not followed');
  expect(await deliver('https://refused.test/')).toContain(`${proxy.address} answered 403`);
  expect(requests.filter((request) => !/^(traces|id)\./.test(request))).toEqual([
    'hooks.company.test/plain',
    '127.0.0.1/loopback',
    'hooks.company.test/moved',
  ]);
});

it('reaches Telegram, the identity provider and the collector of traces', async () => {
  expect(await bot.user().say('/start')).not.toBe('');
  const { url } = await installation.call(SignOnServiceDefinition, (it) => it.beginSignOn({}));
  expect(url).toContain(`${inCompany(secure, 'id')}/authorize?`);
  await until(() => requests.includes('traces.company.test/v1/traces'));
});

it('takes Git LFS through the proxy', async () => {
  const remote = { url: `${inCompany(plain, 'lfs')}/shop.git`, authorization: async () => '' };
  const git = new Git(installation.folder, remote);
  await git.run(['init', '--bare', '.']);
  // Only the variable in upper case is set, as for the server.
  process.env.HTTP_PROXY = proxy.env.HTTP_PROXY;
  await git
    .run(['-c', `remote.origin.url=${remote.url}`, 'lfs', 'locks'], { fetches: true })
    .finally(() => delete process.env.HTTP_PROXY);
  expect(requests.join()).toContain('lfs.company.test/shop.git/info/lfs/locks');
});

it('has sent none of its own calls to the proxy', () => {
  expect([...proxy.hosts].filter((host) => !host.endsWith('.test'))).toEqual([]);
});

it('has doctor name the proxy, without its password', async () => {
  const finding = async (env) =>
    JSON.parse((await installation.raw(['doctor', '--json'], { env })).stdout).findings.find(
      ({ name }) => name === 'Company proxy',
    );
  expect(await finding({})).toMatchObject({
    state: 'ok',
    message: `Calls go through ${proxy.address}, which accepts connections.`,
  });
  expect(await finding({ https_proxy: await freeAddress() })).toMatchObject({ state: 'problem' });
});

it('refuses to start with an address that is no proxy', async () => {
  const env = { ...elsewhere(), HTTPS_PROXY: 'http://clerk:se/cret@proxy' };
  const { exitCode, stderr } = await installation.raw(['up', '--port', '0'], { env });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^HTTPS_PROXY is not the address of a proxy[^\n]*$/);
});
