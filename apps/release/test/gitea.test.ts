import { jest } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { freeAddress } from '#testing';
import { GiteaApi } from '../src/forges/gitea/api.js';
import { GiteaForge } from '../src/forges/gitea/gitea-forge.js';
import { markedTitle } from '../src/forges/gitea/pulls.js';

// Errors and races that a real Gitea cannot be made to show on cue. The rest is in the slow test.
let server, answer;

beforeAll(async () => {
  server = createServer(async (request, response) => {
    const sent = request.method === 'GET' ? undefined : await json(request);
    const [status, body, headers] = answer(sent, request.url);
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => server.close().closeAllConnections());
afterEach(() => jest.restoreAllMocks());

const forge = ({ token = 'secret', address = `127.0.0.1:${server.address().port}` } = {}) =>
  new GiteaForge({
    url: `http://${address}/acme/shop.git`,
    credential: { token },
    mergeMethod: 'merge',
  });

const pull = {
  state: 'open',
  updated_at: '2026-01-01T00:00:00Z',
  head: { label: 'work', sha: 'head', repo_id: 1 },
  base: { label: 'main', sha: 'base', repo_id: 1 },
};

test.each([
  ['https://git.example/acme/shop.js.git', 'https://git.example/'],
  ['http://git.example:3000/gitea/acme/shop.js/', 'http://git.example:3000/gitea/'],
  ['git@git.example:acme/shop.js.git', 'https://git.example/'],
  ['ssh://git@git.example:2222/acme/shop.js', 'https://git.example/'],
])('%s is on %s', (url, webUrl) => {
  expect(new GiteaApi({ url })).toMatchObject({ webUrl, repository: 'acme/shop.js' });
});

test.each(['https://git.example/acme', '/srv/acme/shop'])('%s is no repository on Gitea', (url) => {
  expect(() => new GiteaApi({ url })).toThrow('is not the address of a repository');
});

test('a title neither makes a draft by itself nor outgrows its column', () => {
  expect(markedTitle('[wip] WIP: Tidy', false)).toBe('Tidy');
  expect(markedTitle('x'.repeat(500), true)).toBe(`WIP: ${'x'.repeat(250)}`);
});

test.each([
  ['down', /answered 502/, [502, '<html>']],
  ['down', /not that of an API/, [200, '<html>']],
  ['rate_limit', /limiting/, [429, '', { 'retry-after': '5' }]],
  ['refused', /has moved/, [301, '', { location: '/elsewhere' }]],
  ['permission', /does not find acme\/shop/, [404, {}]],
  ['permission', /\(not for …\)/, [403, { message: 'not for secret' }]],
])('the error %s says %s', async (kind, message, reply) => {
  answer = () => reply;
  await expect(forge().getPull(1)).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(message),
  });
});

test('a server that is not there is down, and a garbled token is not quoted', async () => {
  await expect(forge({ address: await freeAddress() }).connect()).rejects.toMatchObject({
    kind: 'down',
  });
  await expect(forge({ token: 'two\nlines' }).connect()).rejects.toMatchObject({
    kind: 'credential',
    message: expect.not.stringContaining('lines'),
  });
});

test.each([
  ['overtaken', 409, 'head out of date'],
  ['not_yet', 405, 'Please try again later'],
])('a merge names its head, and is %s after %d %s', async (expected, status, message) => {
  answer = (sent) => (sent?.head_commit_id === 'head' ? [status, { message }] : [200, pull]);
  const request = {
    number: 1,
    head: 'head',
    base: { branch: 'main', commit: 'base' },
    trailers: [],
  };
  expect(await forge().merge(request)).toBe(expected);
});

test("a fork's pull request is not taken for a card's", async () => {
  const forked = { ...pull, head: { ...pull.head, repo_id: 2 } };
  answer = (_, url) => [200, url.endsWith('page=1') ? [forked] : []];
  expect(await forge().listOpenPulls()).toEqual([]);
});

test('a version read within the second of its update does not last', async () => {
  answer = () => [200, pull];
  const versionAfter = async (ms) => {
    jest.spyOn(Date, 'now').mockReturnValue(Date.parse(pull.updated_at) + ms);
    return (await forge().getPull(1)).version;
  };
  expect(await versionAfter(300)).not.toBe(await versionAfter(5000));
  expect(await versionAfter(5000)).toBe(await versionAfter(9000));
});
