import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Server as Proxy } from 'proxy-chain';
import { listenOnLoopback } from '#testing';
import { callTool, Rig, succeeds } from './rig.js';

const rig = new Rig();
const requests = [];
const site = createServer((request, response) => {
  requests.push(request.url);
  response.end('from the site\n');
});
let port;

beforeAll(async () => {
  port = await listenOnLoopback(site);
  await rig.open();
  await rig.resolveToLoopback(['registry.test', 'behind.test', 'nexus']);
});
afterAll(async () => {
  site.close();
  await rig.close();
});
afterEach(async () => {
  requests.length = 0;
  rig.gateway.environment = {};
  rig.env = {};
  await rig.stopRunner();
});

test("a job uses the registry in the runner's .npmrc, without its login, unless the project has its own", async () => {
  const registry = `http://registry.test:${port}/npm`;
  const npmrc = `\uFEFFregistry = ${registry}/\r\n//registry.test/:_authToken=a-personal-token\r\n`;
  await writeFile(join(rig.userHome, '.npmrc'), npmrc);
  await rig.startRunner();
  const command = 'npm ping --no-update-notifier; env | grep -c a-personal-token';
  const round = rig.card().round(`${command}; true`);
  expect((await succeeds(round)).summary).toMatch(/\n0$/);
  expect(requests).toContain('/npm/-/ping');

  rig.gateway.environment = { registries: { npm: `http://127.0.0.1:${port}/own` } };
  await rig.card().round(command).ended();
  expect(requests).toContain('/own/-/ping');
});

test("behind a company's proxy, a job's calls go through it, and its tools do not", async () => {
  const seen = [];
  const company = new Proxy({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ hostname, username, password }) {
      if (`${username}:${password}` !== 'runner:p@ss') return { requestAuthentication: true };
      seen.push(hostname);
      const found = { address: '127.0.0.1', family: 4 };
      return { dnsLookup: (_, { all }, answer) => answer(null, all ? [found] : found.address, 4) };
    },
  });
  await company.listen();
  try {
    const url = `http://runner:p%40ss@127.0.0.1:${company.port}`;
    rig.env = { HTTP_PROXY: url, https_proxy: url };
    rig.gateway.environment = { allowedHosts: [`behind.test:${port}`, `127.0.0.0/8`] };
    await rig.startRunner();
    const calls = ['', '--proxytunnel', "--noproxy '*'"].map(
      (way) => `curl -s ${way} http://behind.test:${port}/`,
    );
    const others = `curl -s http://other.test/; env | grep -c p%40ss`;
    const round = rig
      .card()
      .round([...calls, others, callTool('comment', { text: 'Hi' })].join(';'));
    await succeeds(round);
    expect(round.output).toMatch(/^(from the site\n){3}Yardmaster refused other.test.*\n0\n/);
    expect(seen).toEqual(['behind.test', 'behind.test', 'behind.test']);
    expect(round.toolCalls).toEqual([{ name: 'comment', text: 'Hi' }]);
  } finally {
    await company.close(true);
  }
});

test('odd requests are refused or passed on, and the job goes on', async () => {
  rig.gateway.environment = { allowedHosts: [`127.0.0.1:${port}`] };
  await rig.startRunner();
  const send = (line) =>
    `node -e 'const s = net.connect(61080, () => s.write(process.argv[1] + " HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n")); s.once("data", (d) => { console.log(String(d).slice(9, 12)); process.exit() })' '${line}'`;
  const reset = `node -e 'const s = net.connect(61082, "127.0.0.1", () => setTimeout(() => s.resetAndDestroy(), 100))'`;
  const lines = [
    `GET http://u:100%@127.0.0.1:${port}/`,
    'GET http://127.0.0.1:0/',
    'CONNECT a*b:1',
  ];
  const check = await rig.card().checkHead([reset, ...lines.map(send)].join('; '));
  expect((await succeeds(check)).outputTail).toBe('200\n403\n403');
});

test('a name without a dot can be allowed, and a port that the job uses itself spoils no other', async () => {
  rig.gateway.environment = { allowedHosts: [`nexus:${port}`, 'nexus:5432', '127.0.0.0/8'] };
  await rig.startRunner();
  const script = `net.createServer().listen(5432, async () => { console.log(await (await fetch("http://nexus:${port}")).text()); process.exit() })`;
  const check = await rig.card().checkHead(`node -e '${script}'`);
  expect((await succeeds(check)).outputTail).toBe('from the site');
});

test("a filter that an agent plants has no network when the runner's git runs it", async () => {
  await rig.startRunner();
  const filter = `curl -s --noproxy '*' 127.0.0.1:${port} >/dev/null; touch ~/ran; cat`;
  const card = rig.card();
  await succeeds(
    card.round(`git config filter.x.clean "${filter}"; echo '* filter=x' >.gitattributes`),
  );
  await succeeds(card.round('test -e ~/ran'));
  expect(requests).toEqual([]);
});

test("a project's variables act only inside the sandbox", async () => {
  const outside = join(rig.scratch.path, 'outside');
  await mkdir(outside);
  // The dynamic linker of each program that gets these writes a file there.
  rig.gateway.environment = { variables: { LD_DEBUG: 'libs', LD_DEBUG_OUTPUT: `${outside}/log` } };
  await rig.startRunner();
  const round = rig.card().round('echo "$LD_DEBUG" >seen');
  await succeeds(round);
  expect(await readdir(outside)).toEqual([]);
});
