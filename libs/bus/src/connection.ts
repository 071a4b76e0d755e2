import { JetStreamApiCodes, JetStreamApiError, jetstreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator, TimeoutError } from '@nats-io/transport-node';
import type { PeerCertificate } from 'node:tls';
import { certifiesOneOf } from '#rpc';
import { natsServers } from '#settings';

const CONNECT_TIMEOUT_MS = 5000;

export interface NatsAccess {
  /** One URL or several with commas between. The first may hold a user and a password, or a token. */
  url: string;
  /** The contents of PEM files. */
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer };
  /** The contents of a `.creds` file. */
  creds?: Buffer;
}

/**
 * Connects to NATS. After a first success, the connection reconnects for ever, to any server of the
 * cluster.
 */
export async function connectToNats(name: string, { url, tls, creds }: NatsAccess) {
  const servers = natsServers(url) ?? [new URL(url)];
  const { username = '', password = '' } = servers.find((server) => server.username) ?? {};
  const [user, pass] = [username, password].map((part) => decodeURIComponent(part) || undefined);
  const secure = tls?.ca ?? tls?.cert ?? servers.some(({ protocol }) => protocol === 'tls:');
  const certifies = certifiesOneOf(servers.map(({ hostname }) => hostname));
  let shookHands = false;
  const trust = {
    ca: tls?.ca?.toString(),
    cert: tls?.cert?.toString(),
    key: tls?.key?.toString(),
    // Left to itself, the client expects a server that it calls by IP address to be "localhost".
    checkServerIdentity(host: string, certificate: PeerCertificate) {
      shookHands = true;
      return certifies(host, certificate);
    },
  };
  const access = {
    name,
    servers: servers.map(({ host }) => host),
    ...(pass ? { user, pass } : { token: user }),
    authenticator: creds && credsAuthenticator(creds),
    tls: secure ? trust : undefined,
    timeout: CONNECT_TIMEOUT_MS,
  };

  // Try once without reconnection first. A reconnecting client that a cluster refuses would try its
  // servers without end.
  const probe = await connect({ ...access, reconnect: false, ignoreClusterUpdates: true }).catch(
    (cause: unknown) => {
      // The client does not always hear of the alert with which a server refuses its certificate.
      const dropped = cause instanceof TimeoutError || /ECONNRESET|EPIPE/.test(String(cause));
      if (!shookHands || !dropped) throw cause;
      throw new Error(
        'it broke off after the handshake, as it does without a client certificate that it trusts',
        { cause },
      );
    },
  );
  await probe.close();
  return connect({
    ...access,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    reconnectJitterTLS: 250,
    // A server that comes back before its accounts do would otherwise be given up for good.
    ignoreAuthErrorAbort: true,
    // Two missed pings find a server whose machine has vanished.
    pingInterval: 10_000,
    noAsyncTraces: true,
  });
}

/** Deletes an installation's events and consumers. Returns false, and leaves them, if any is in use. */
export async function discardStream(access: NatsAccess & { prefix: string }): Promise<boolean> {
  const nats = await connectToNats('yardmaster-restore', access);
  try {
    const manager = await jetstreamManager(nats);
    for await (const { num_waiting: readers } of manager.consumers.list(access.prefix)) {
      if (readers > 0) return false;
    }
    return await manager.streams.delete(access.prefix);
  } catch (error) {
    const absent =
      error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound;
    if (absent) return true;
    throw error;
  } finally {
    await nats.close();
  }
}
