import { type Client, Connection, type ServiceDefinition, type Trust, withRetries } from '#rpc';
import { HomeFile } from '../home/files.js';
import { liveState, notRunning } from '../home/state.js';
import { formatAddress, parseAddress, reachable } from '../input/address.js';
import { operatorToken } from './operator-login.js';

/** Two retries let another replica take over, and still report an outage quickly. */
const RETRIES = 2;

export interface Server {
  /** The server's gRPC address. */
  url: string;
  trust: Trust;
}

/** The login that `yardmaster login` saves for later commands. */
export const personalLogin = new HomeFile<Server & { token: string }>('personal-login.json');

export function connectTo({ url, trust }: Server, token?: string): Connection {
  return new Connection(url, { peer: `Yardmaster at ${url}`, token, trust });
}

export function trustInEnvironment(): Trust {
  return { ca: process.env.YARDMASTER_CA, insecure: process.env.YARDMASTER_INSECURE === 'true' };
}

let connection: Connection | undefined;
let operatorOnly = false;

/** Returns a client of the server that this command targets, with the caller's credentials. */
export function client<D extends ServiceDefinition>(definition: D): Client<D> {
  connection ??= connectRemotely() ?? connectLocally();
  return withRetries(definition, connection.client(definition), RETRIES);
}

/** Makes this command use this machine's own server, whatever the shell's settings name. */
export function actAsOperator(): void {
  operatorOnly = true;
  delete process.env.YARDMASTER_URL;
  delete process.env.YARDMASTER_TOKEN;
}

/** The server that the environment or `yardmaster login` names. A login goes only to its issuer. */
export function remoteServer(): (Server & { token?: string }) | undefined {
  const { YARDMASTER_URL: url } = process.env;
  const login = operatorOnly ? undefined : personalLogin.read();
  if (!url) return login;
  const trust = trustInEnvironment();
  if (url !== login?.url) return { url, trust };
  return trust.ca || trust.insecure ? { ...login, trust } : login;
}

function connectRemotely(): Connection | undefined {
  const server = remoteServer();
  if (!server) return undefined;
  parseAddress(server.url, 'YARDMASTER_URL');
  const token = givenToken() ?? server.token;
  if (token) return connectTo(server, token);
  throw new Error(
    'YARDMASTER_URL is set but YARDMASTER_TOKEN is not; run `yardmaster login`, or set it to a key from `yardmaster key create`.',
  );
}

function connectLocally(): Connection {
  const { grpc, gateway } = liveState() ?? servedGateway();
  let login: Promise<string> | undefined;
  return new Connection(grpc, {
    peer: `Yardmaster at ${grpc}`,
    token: givenToken() ?? (() => (login ??= operatorToken({ grpc, gateway }))),
  });
}

/** Under `yardmaster serve gateway` there is no state file, so this reads the gateway's settings. */
function servedGateway() {
  const { env } = process;
  if (!env.YARDMASTER_ENCRYPTION_KEY) throw notRunning();
  const listen = env.YARDMASTER_GRPC_LISTEN || '127.0.0.1:7401';
  return {
    grpc: formatAddress(reachable(parseAddress(listen, 'YARDMASTER_GRPC_LISTEN'))),
    gateway: env.YARDMASTER_GATEWAY_ADDRESS || '127.0.0.1:7410',
  };
}

/** An empty token is refused: a script that lost its key must not go on as the admin. */
function givenToken(): string | undefined {
  const token = process.env.YARDMASTER_TOKEN?.trim();
  if (token === undefined || /^\w+$/.test(token)) return token;
  throw new Error(
    'YARDMASTER_TOKEN does not hold a token; set it to one from `yardmaster key create`, or unset it.',
  );
}
