import type { Event, WatchEventsRequest } from '#contracts/board/v1/event';
import { Refusal } from '#refusal';
import { type Client, Connection, resumable, withRetries } from '#rpc';
import { SERVICES } from './services.js';

/** The retries take about ten seconds in all, which outlasts the restart of a service. */
const RETRIES = 6;

export interface ConnectOptions {
  /** HOST:PORT of the gateway's gRPC port. */
  address: string;
  /** From `yardmaster key create`. */
  token: string;
  /** A PEM file with the authority that signed the server's certificate, if Node does not know it. */
  ca?: string;
  /** Do without TLS, although the address is not loopback. */
  insecure?: boolean;
  /** How often a call that is safe to repeat is repeated during an outage. */
  retries?: number;
}

type Clients = { [Name in keyof typeof SERVICES]: Client<(typeof SERVICES)[Name]> };

export interface Yardmaster extends Clients {
  /** A project's events, each once and in order, through outages too, until the signal ends it. */
  follow(
    request: Partial<WatchEventsRequest>,
    options?: { signal?: AbortSignal },
  ): AsyncIterable<Event>;
  /** Ends the connection, and every `follow` on it. */
  close(): void;
}

/** Returns at once; the connection is made by the first call, and again whenever it has broken. */
export function connect(options: ConnectOptions): Yardmaster {
  const { address, token, ca, insecure, retries = RETRIES } = options;
  check(options);
  const peer = `Yardmaster at ${address}`;
  const connection = new Connection(address, { peer, token, trust: { ca, insecure } });
  const clients = Object.fromEntries(
    Object.entries(SERVICES).map(([name, service]) => [
      name,
      withRetries(service, connection.client(service), retries),
    ]),
  ) as Clients;
  const closed = new AbortController();

  return {
    ...clients,
    async *follow(request, { signal: given } = {}) {
      const signal = given ? AbortSignal.any([given, closed.signal]) : closed.signal;
      const open = (after = request.after) =>
        clients.events.watchEvents({ ...request, after }, { signal });
      for await (const { event } of resumable(open, ({ cursor }) => cursor, signal)) {
        if (event) yield event;
      }
    },
    close() {
      closed.abort();
      connection.close();
    },
  };
}

/** The address and the token often come from the environment, where types do not check them. */
function check({ address, token }: ConnectOptions): void {
  if (!/^([\w.-]+|\[[\da-f:.]+\]):\d+$/i.test(address)) {
    const sentence = `"${address}" is not HOST:PORT; give the gRPC address that \`yardmaster status\` shows.`;
    throw new Refusal('INVALID_ARGUMENT', 'ADDRESS', sentence);
  }
  if (!token || /\W/.test(token)) {
    const sentence = 'The token is missing or malformed; give one from `yardmaster key create`.';
    throw new Refusal('INVALID_ARGUMENT', 'BAD_TOKEN', sentence);
  }
}
