import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Card } from '#contracts/board/v1/card';
import { CardServiceDefinition, GetCardRequest } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { Refusal } from '#refusal';
import { encode } from '#rpc';
import { eventually, until } from '#testing';
import { envelope, openGateway } from './gateway.js';
import { fakePeers, runnerToken } from './peers.js';
import { forever } from './fake-service.js';

const { getCard } = CardServiceDefinition.methods;
const GET_CARD = 'board.v1.CardService/GetCard';

let gateway, peers;
beforeAll(async () => {
  gateway = await openGateway();
  peers = await fakePeers(gateway);
});
afterAll(async () => {
  await gateway.close();
  for (const peer of Object.values(peers)) peer.stop();
});

const cards = (token = gateway.admin) => gateway.client(CardServiceDefinition, token);
const lastCall = (peer, name) => peers[peer].callsOf(name).at(-1);

describe('a unary call', () => {
  beforeEach(() => {
    peers.board.play(getCard, async function* (requests) {
      const { card } = (await requests.next()).value;
      if (card === 'SLOW') await forever();
      if (card === 'NO') throw new Refusal('NOT_FOUND', 'NO_CARD', 'Não há 卡.');
      yield { key: card.slice(0, 10) };
    });
  });
  const waitingCall = (before) => until(() => peers.board.callsOf('GetCard')[before]?.call);

  it('is answered in JSON and in binary', async () => {
    expect(await (await gateway.post(GET_CARD, { card: 'A-1' })).json()).toMatchObject({
      key: 'A-1',
    });
    const binary = await gateway.post(GET_CARD, encode(GetCardRequest, { card: 'A-2' }), {
      'content-type': 'application/proto',
    });
    expect(Card.decode(Buffer.from(await binary.arrayBuffer())).key).toBe('A-2');
  });

  it('carries a refusal whole', async () => {
    await expect(cards().getCard({ card: 'NO' })).rejects.toMatchObject({
      code: 'NOT_FOUND',
      reason: 'NO_CARD',
      message: 'Não há 卡.',
    });
    const response = await gateway.post(GET_CARD, { card: 'NO' });
    expect([response.status, response.headers.get('yardmaster-reason')]).toEqual([404, 'NO_CARD']);
    expect(await response.json()).toEqual({ code: 'not_found', message: 'Não há 卡.' });
  });

  it.each(['{', '[]', '{"card": 7}', '{"crad": "A-1"}'])(
    'gets a 400 for the JSON %s',
    async (body) => {
      expect((await gateway.post(GET_CARD, body)).status).toBe(400);
    },
  );

  it('names the path of an RPC that does not exist', async () => {
    const response = await gateway.post('board.v1.CardService/Nope', {});
    expect(response.status).toBe(404);
    expect((await response.json()).message).toMatch(
      /no RPC at \/yardmaster.board.v1.CardService\/Nope/,
    );
  });

  it('may be 2 MiB, but not over 4', async () => {
    const sized = (mebibytes) => ({ card: 'x'.repeat(mebibytes * 1024 * 1024) });
    await cards().getCard(sized(2));
    expect((await gateway.post(GET_CARD, sized(2))).status).toBe(200);
    const before = peers.board.callsOf('GetCard').length;
    await expect(cards().getCard(sized(4))).rejects.toThrow(/4194304/);
    expect((await (await gateway.post(GET_CARD, sized(4))).json()).message).toMatch(/4194304/);
    expect(peers.board.callsOf('GetCard')).toHaveLength(before);
  });

  it.each([
    ['yardmaster.board.v1.ProjectService/WatchProject', '4194304 bytes', 4],
    ['webhooks/A', '3 MiB', 3],
  ])('to %s is refused past its limit, though it has not ended', async (path, limit, mebibytes) => {
    const headers = { 'content-type': 'application/json' };
    const endless = request(new URL(path, gateway.url), { method: 'POST', headers });
    endless.on('error', () => undefined).write(Buffer.alloc(mebibytes * 2 ** 20 + 1, ' '));
    const [response] = await once(endless, 'response');
    expect(await text(response)).toContain(limit);
    endless.destroy();
  });

  it("has its caller's deadline, or a default", async () => {
    const secondsLeft = () => (lastCall('board', 'GetCard').call.getDeadline() - Date.now()) / 1000;
    await cards().getCard({}, { deadlineMs: 900_000 });
    expect(Math.round(secondsLeft() / 100)).toBe(9);
    await gateway.post(GET_CARD, {}, { 'connect-timeout-ms': '500000' });
    expect(Math.round(secondsLeft() / 100)).toBe(5);
    await gateway.post(GET_CARD, {});
    expect(secondsLeft()).toBeLessThan(31);
  });

  it.each([
    ['gRPC', (signal) => cards().getCard({ card: 'SLOW' }, { signal })],
    ['Connect', (signal) => gateway.post(GET_CARD, { card: 'SLOW' }, {}, signal)],
  ])('is cancelled inside when its caller gives up, over %s', async (_, send) => {
    const giveUp = new AbortController();
    const before = peers.board.callsOf('GetCard').length;
    const sent = send(giveUp.signal).catch(() => undefined);
    const call = await waitingCall(before);
    giveUp.abort();
    await sent;
    await until(() => call.cancelled, 10_000);
  });
});

describe('a stream', () => {
  const { watchProject } = ProjectServiceDefinition.methods;
  const watch = () => gateway.client(ProjectServiceDefinition, gateway.admin).watchProject({});
  const watchInJson = (signal?) =>
    gateway.post(
      'board.v1.ProjectService/WatchProject',
      envelope({}),
      { 'content-type': 'application/connect+json' },
      signal,
    );

  it('delivers what came before a refusal, and then the refusal', async () => {
    peers.board.play(watchProject, async function* () {
      yield* [{ cards: ['A-1'] }, { cards: ['A-2'] }];
      throw new Refusal('ABORTED', 'OVER', 'It is over.');
    });
    const seen = [];
    const read = async () => {
      for await (const { cards } of watch()) seen.push(...cards);
    };
    await expect(read()).rejects.toMatchObject({ code: 'ABORTED', reason: 'OVER' });
    expect(seen).toEqual(['A-1', 'A-2']);
    expect(await (await watchInJson()).text()).toMatch(/A-1.*A-2.*"yardmaster-reason":\["OVER"\]/s);
  });

  it('has no deadline, and is cancelled inside when a browser leaves', async () => {
    peers.board.play(watchProject, async function* () {
      yield {};
      await forever();
    });
    const leave = new AbortController();
    await watchInJson(leave.signal);
    const { call } = lastCall('board', 'WatchProject');
    expect([call.getDeadline(), call.cancelled]).toEqual([Infinity, false]);
    leave.abort();
    await until(() => call.cancelled);
  });

  it('runs both ways at once, and ends when the runner has no more to say', async () => {
    peers.dispatcher.play(RunnerServiceDefinition.methods.connect, async function* (requests) {
      for await (const { attempts } of requests) yield { welcome: { leaseMs: attempts.length } };
    });
    const answers = [];
    async function* requests() {
      yield { attempts: ['a'] };
      await until(() => answers.length === 1);
      yield { attempts: ['a', 'b'] };
    }
    const runner = gateway.client(RunnerServiceDefinition, runnerToken);
    for await (const { welcome } of runner.connect(requests())) answers.push(welcome.leaseMs);
    expect(answers).toEqual([1, 2]);
  });

  it('takes from the service no faster than its reader reads', async () => {
    let sent = 0;
    peers.fleet.play(TranscriptServiceDefinition.methods.readTranscript, async function* () {
      for (; sent < 5000; sent++) yield { cursor: 'x'.repeat(64 * 1024) };
    });
    const transcript = gateway
      .client(TranscriptServiceDefinition, gateway.admin)
      .readTranscript({});
    // These calls give a proxy without backpressure the time to read ahead.
    for (let read = 0; read < 150; read++) {
      await transcript.next();
      await gateway.whoIs(gateway.admin);
    }
    expect(sent).toBeLessThan(150 + 100);
    await transcript.return();
    await until(() => lastCall('fleet', 'ReadTranscript').call.cancelled);
  });
});

describe('a service that is down', () => {
  it('is named, also to a stream that was open', async () => {
    peers.board.play(ProjectServiceDefinition.methods.watchProject, async function* () {
      yield {};
      await forever();
    });
    const stream = gateway.client(ProjectServiceDefinition, gateway.admin).watchProject({});
    await stream.next();
    peers.board.stop();
    const down = {
      code: 'UNAVAILABLE',
      message: expect.stringMatching(/^The board service cannot be reached/),
    };
    await expect(stream.next()).rejects.toMatchObject(down);
    await eventually(() => expect(cards().getCard({})).rejects.toMatchObject(down));
    expect((await gateway.post(GET_CARD, {})).status).toBe(503);
  });

  it("does not make a runner's credential look bad", async () => {
    peers.fleet.stop();
    const runner = gateway.client(RunnerServiceDefinition, runnerToken);
    await expect(runner.reportAttempt({})).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringMatching(/The fleet service/),
    });
  });
});
