import { Client, credentials, status } from '@grpc/grpc-js';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { newToken, Signer } from '#identity';
import { service } from '#testing';
import { envelope, openGateway } from './gateway.js';
import { fakePeers, roundToken, runnerToken } from './peers.js';
import { everyRpc } from './fake-service.js';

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

describe('every RPC, called with no token', () => {
  const OPEN = {
    SignIn: 'BAD_LINK',
    GetSignOn: 'OK',
    BeginSignOn: 'NO_SIGN_ON',
    FinishSignOn: 'BAD_TICKET',
    BeginPasskeySignIn: 'OK',
    FinishPasskeySignIn: 'BAD_PASSKEY',
    BeginDeviceLogin: 'NAME',
    GetDeviceLogin: 'BAD_CODE',
    PreviewInvitation: 'NO_INVITATION',
    AcceptInvitation: 'NO_INVITATION',
  };

  async function overGrpc({ path }) {
    const client = new Client(
      gateway.testbed.env.YARDMASTER_GRPC_LISTEN,
      credentials.createInsecure(),
    );
    const call = client.makeServerStreamRequest(
      path,
      (b) => b,
      (b) => b,
      Buffer.alloc(0),
    );
    const { code, metadata } = await new Promise((resolve) => {
      call
        .on('status', resolve)
        .on('error', () => undefined)
        .resume();
    });
    client.close();
    return code === status.OK ? 'OK' : metadata.get('yardmaster-reason')[0];
  }

  async function overConnect({ path, kind }) {
    const rpc = path.replace('/yardmaster.', '');
    if (kind === 'unary') {
      const response = await gateway.post(rpc, {});
      return response.ok ? 'OK' : response.headers.get('yardmaster-reason');
    }
    const headers = { 'content-type': 'application/connect+json' };
    const text = await (await gateway.post(rpc, envelope({}), headers)).text();
    return text.includes('"error"') ? /"yardmaster-reason":\["(\w+)/.exec(text)?.[1] : 'OK';
  }

  describe.each([overGrpc, overConnect])('%p', (call) => {
    it('is refused by the gateway, unless it signs someone in', async () => {
      const own = everyRpc.filter(({ owner }) => owner === 'gateway');
      expect(own.length).toBeGreaterThan(20);
      for (const rpc of own) {
        expect([rpc.name, await call(rpc)]).toEqual([rpc.name, OPEN[rpc.name] ?? 'NOT_SIGNED_IN']);
      }
    });

    it('reaches any other service as nobody', async () => {
      for (const rpc of everyRpc.filter(({ owner }) => owner !== 'gateway')) {
        // HTTP/1.1 cannot carry a stream that runs both ways.
        if (call === overConnect && rpc.kind === 'bidi_streaming') continue;
        const outside = () =>
          peers[rpc.owner].callsOf(rpc.name).filter((c) => c.caller.kind === 'nobody');
        const before = outside().length;
        await call(rpc);
        expect([rpc.name, outside().length]).toEqual([rpc.name, before + 1]);
      }
    });
  });
});

describe('the identity that goes inward', () => {
  async function arrivesAs(token) {
    await cards(token).getCard({});
    return lastCall('board', 'GetCard').caller;
  }

  it("is the token's holder", async () => {
    expect(await arrivesAs(gateway.admin)).toMatchObject({ kind: 'person', name: 'operator' });
    expect(await arrivesAs(runnerToken)).toEqual({
      kind: 'runner',
      id: 'r',
      name: 'mac',
      projects: [],
      tags: ['ios'],
    });
    expect(await arrivesAs(roundToken)).toEqual({
      kind: 'round',
      id: 'job',
      attempt: 'try',
      project: 'A',
      card: 'A-1',
      task: 'work',
    });
  });

  it('is never one that was signed for use inside', async () => {
    const signed = await new Signer(gateway.testbed.env.YARDMASTER_ENCRYPTION_KEY).sign(service);
    await expect(arrivesAs(signed)).rejects.toMatchObject({ reason: 'BAD_TOKEN' });
  });

  it.each(['login', 'key', 'runner', 'round', 'enrol', 'invite'])(
    'is not had with an unknown %s token',
    async (kind) => {
      const before = peers.board.callsOf('GetCard').length;
      await expect(arrivesAs(newToken(kind))).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
      expect(peers.board.callsOf('GetCard')).toHaveLength(before);
    },
  );
});
