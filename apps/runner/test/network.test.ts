import { createServer } from 'node:http';
import { Result } from '#contracts/dispatcher/v1/job';
import { listenOnLoopback, until } from '#testing';
import { Rig, succeeds, WAIT } from './rig.js';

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
  await rig.resolveToLoopback(['site.test']);
  await rig.startRunner();
});
afterAll(async () => {
  site.close();
  await rig.close();
});
beforeEach(() => {
  requests.length = 0;
  rig.gateway.environment = {};
});

/** Three ways to a host: a request to the proxy, a tunnel through it, and a program that knows no proxy. */
const eachWay = (host) =>
  ["--noproxy ''", "--noproxy '' --proxytunnel", "--noproxy '*'"]
    .map((way) => `curl -s ${way} http://${host}:${port}/`)
    .join('; ');

test("a job reaches neither the runner's loopback nor another job's, and may use any port", async () => {
  const serve = `node -e 'require("http").createServer((_, r) => r.end(process.env.YARDMASTER_CARD)).listen(${port}, () => console.log("up"))' &`;
  const first = rig.card();
  const serving = first.round(`${serve} ${WAIT}; curl -s localhost:${port}`);
  await serving.printed('up');

  const outsider = await rig.card().checkHead(`curl -s localhost:${port}; echo "exit $?"`);
  expect((await outsider.ended()).outputTail).toBe('exit 7');
  await first.release();
  expect((await succeeds(serving)).summary).toBe(`up\n${first.key}`);
  expect(requests).toEqual([]);
});

test('a refused host is named, and a check that then fails has not judged the commit', async () => {
  const check = await rig.card().checkHead(`${eachWay('site.test')}; ${eachWay('127.0.0.1')}`);
  expect(await check.ended()).toMatchObject({
    result: Result.FAILED,
    needsPerson: true,
    hostRefused: true,
    summary: expect.stringContaining(`refused site.test:${port}, site.test, 127.0.0.1:${port};`),
  });
  expect(check.progress.refusedHosts.map(({ entry }) => entry)).toContain(`site.test:${port}`);
  expect(check.all('notice').join()).toContain(`Refused a connection to site.test:${port}`);
  expect(check.output).toContain(`Yardmaster refused site.test:${port}`);
  expect(requests).toEqual([]);

  rig.gateway.environment = { deniedHosts: ['site.test'] };
  const denied = await rig.card().checkHead(eachWay('site.test'));
  expect((await denied.ended()).result).toBe(Result.REJECTED);
  expect(denied.progress.refusedHosts).toEqual([]);
});

test('a name that leads to loopback is refused, although the name or the internet is allowed', async () => {
  rig.gateway.environment = { allowedHosts: [`site.test:${port}`], openInternet: true };
  const check = await rig.card().checkHead(eachWay('site.test'));
  await check.ended();
  expect(check.progress.refusedHosts).toEqual([{ entry: `127.0.0.1:${port}`, name: 'site.test' }]);
  expect(requests).toEqual([]);
});

test('a running job reaches a host once it is allowed, and still does while its runner is gone', async () => {
  const card = rig.card();
  const allowed = `until curl -sf http://site.test:${port}/; do sleep 0.1; done`;
  const direct = `until curl -s 127.0.0.1:${port}; do sleep 0.1; done`;
  const round = card.round(`${allowed}; ${direct}; echo ready; ${WAIT}; ${eachWay('site.test')}`);
  await until(() => round.progress?.refusedHosts.length);
  rig.gateway.environment = { allowedHosts: [`site.test:${port}`, `127.0.0.1:${port}`] };
  await round.printed('ready');

  await rig.stopRunner('SIGKILL');
  await card.release();
  await until(() => requests.length === 5);
  await rig.startRunner();
  await succeeds(round);
  expect(round.output.match(/from the site/g)).toHaveLength(5);
});
