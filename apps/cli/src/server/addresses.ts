import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { HomeFile } from '../home/files.js';
import { type Address, addressInEnvironment, bareHost } from '../input/address.js';

const LOOPBACK = '127.0.0.1';
const DEFAULT_WEB_PORT = 7400;

const INTERNAL = ['postgres', 'nats', ...SERVICE_NAMES] as const;
type Listener = 'web' | 'grpc' | 'postgres' | 'nats' | ServiceName;
export type Addresses = Record<Listener, Address>;

export const addressesFile = new HomeFile<Partial<Addresses>>('run', 'addresses.json');

/**
 * A port that was asked for must be free. Every other port is the same as last time if possible,
 * since bookmarks, runners and running agents still use it.
 */
export async function chooseAddresses(webPort: number | undefined): Promise<Addresses> {
  const earlier = addressesFile.read() ?? {};
  const chosen: Partial<Addresses> = {};

  async function choose(name: Listener, host: string, ...preferred: (number | undefined)[]) {
    for (;;) {
      // Random ports stay below the range that the system uses for outgoing connections.
      const port = preferred.length > 0 ? preferred.shift() : randomInt(10_000, 32_000);
      if (!port || port > 65_535 || Object.values(chosen).some((one) => one.port === port))
        continue;
      const failure = await tryListening({ host, port });
      if (!failure) return (chosen[name] = { host, port });
      if (failure !== 'EADDRINUSE' && failure !== 'EACCES') throw cannotListen(host, failure);
    }
  }

  const web = addressInEnvironment('YARDMASTER_HTTP_LISTEN') ?? {
    host: LOOPBACK,
    port: DEFAULT_WEB_PORT,
  };
  web.port = webPort ?? web.port;
  const grpc = addressInEnvironment('YARDMASTER_GRPC_LISTEN') ?? { host: LOOPBACK, port: 0 };
  if (web.port) await requireFree(web, 'choose another with --port');
  if (grpc.port) await requireFree(grpc, 'name another in YARDMASTER_GRPC_LISTEN');

  const { port } = await choose('web', web.host, web.port, earlier.web?.port);
  const lastTime = port === earlier.web?.port ? earlier.grpc?.port : undefined;
  await choose('grpc', grpc.host, grpc.port, port + 1, lastTime);
  for (const name of INTERNAL) await choose(name, LOOPBACK, earlier[name]?.port);
  addressesFile.write(chosen);
  return chosen as Addresses;
}

async function requireFree(address: Address, remedy: string): Promise<void> {
  const failure = await tryListening(address);
  if (failure === 'EADDRINUSE') {
    throw new Error(
      `Port ${address.port} is in use; stop the program that holds it, or ${remedy}.`,
    );
  }
  if (failure === 'EACCES') throw new Error(`Port ${address.port} is only for root; ${remedy}.`);
  if (failure) throw cannotListen(address.host, failure);
}

function cannotListen(host: string, code: string): Error {
  return new Error(
    `Nothing can listen on ${host} (${code}); name an address of this machine in YARDMASTER_HTTP_LISTEN and YARDMASTER_GRPC_LISTEN.`,
  );
}

/** Returns the system's error code, if there is one. */
async function tryListening(address: Address): Promise<string | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(address.port, bareHost(address)), 'listening');
    await once(server.close(), 'close');
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}
