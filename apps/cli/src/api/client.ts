import { type Client, Connection, type ServiceDefinition, withRetries } from '#rpc';
import { liveState, notRunning } from '../home/state.js';
import { formatAddress, parseAddress, reachable } from '../input/address.js';
import { operatorToken } from './operator-login.js';
import { connectTo, personalLogin, type Server, trustInEnvironment } from './personal-login.js';

/** Enough for another replica to take over, and too few to keep a person waiting for a no. */
const RETRIES = 2;

let connection: Connection | undefined;
let operatorOnly = false;

/** A client of the server that this command is meant for, as whoever it acts for. */
export function client<D extends ServiceDefinition>(definition: D): Client<D> {
  connection ??= connectRemotely() ?? connectLocally();
  return withRetries(definition, connection.client(definition), RETRIES);
}

/** For commands about this machine's own server, wherever the shell's other commands go. */
export function actAsOperator(): void {
  operatorOnly = true;
  delete process.env.YARDMASTER_URL;
  delete process.env.YARDMASTER_TOKEN;
}

/** The server that the environment or `yardmaster login` names. A login goes only to its own. */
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

/** Beside `yardmaster serve gateway` there is no `up` to ask, but there are the same settings. */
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
