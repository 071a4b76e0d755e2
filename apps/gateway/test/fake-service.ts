import { Server, ServerCredentials } from '@grpc/grpc-js';
import { promisify } from 'node:util';
import { Signer } from '#identity';
import { Refusal } from '#refusal';
import { encode, statusOfRefusal } from '#rpc';
import { nameOf, readApi } from '../src/ingress/api.js';

export const everyRpc = readApi().map((method) => ({
  owner: method.parent.typeName.split('.')[1],
  name: method.name,
  path: `/${nameOf(method)}`,
  kind: method.methodKind,
}));

const unchanged = (bytes) => bytes;

/**
 * Fakes every RPC of a service over real gRPC, and records who called. An RPC that no test has
 * scripted answers with one empty message.
 */
export async function fakeService(testbed, owner) {
  const signer = new Signer(testbed.env.YARDMASTER_ENCRYPTION_KEY);
  const server = new Server();
  const scripts = new Map();
  const calls = [];

  async function handle(name, call) {
    const signed = call.metadata.get('authorization')[0].replace('Bearer ', '');
    calls.push({ name, call, caller: await signer.verify(signed) });
    try {
      if (scripts.has(name)) await scripts.get(name)(call);
      else call.write(Buffer.alloc(0), () => call.end());
    } catch (error) {
      if (error instanceof Refusal) call.emit('error', statusOfRefusal(error));
      else if (!call.cancelled) throw error;
    }
  }
  for (const { path, name } of everyRpc.filter((rpc) => rpc.owner === owner)) {
    server.register(path, (call) => handle(name, call), unchanged, unchanged, 'bidi');
  }
  const address = testbed.env[`YARDMASTER_${owner.toUpperCase()}_ADDRESS`];
  await promisify(server.bindAsync).call(server, address, ServerCredentials.createInsecure());

  return {
    callsOf: (name) => calls.filter((each) => each.name === name),
    stop: () => server.forceShutdown(),

    /** `script` is a generator of responses, and gets the requests and the call. */
    play({ name, requestType, responseType }, script) {
      scripts.set(name, async (call) => {
        const requests = call.iterator({ destroyOnReturn: false });
        async function* decoded() {
          for await (const bytes of requests) yield requestType.decode(bytes);
        }
        for await (const response of script(decoded(), call)) {
          await promisify(call.write).call(
            call,
            encode(responseType, responseType.create(response)),
          );
        }
        call.end();
      });
    },
  };
}

export const forever = () => new Promise(() => undefined);
