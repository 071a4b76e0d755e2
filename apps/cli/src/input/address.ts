import { once } from 'node:events';
import { connect } from 'node:net';

export interface Address {
  /** An IPv6 address keeps its brackets. */
  host: string;
  port: number;
}

/** `source` names the option or variable, for the refusal. */
export function parseAddress(text: string, source: string): Address {
  const [, host, port] = /^([\w.-]+|\[[\da-f:]+\]):(\d{1,5})$/i.exec(text) ?? [];
  if (host && Number(port) <= 65_535) return { host, port: Number(port) };
  throw new Error(`${source} is not an address; give it as HOST:PORT, such as 127.0.0.1:7401.`);
}

export function addressInEnvironment(variable: string): Address | undefined {
  const text = process.env[variable];
  return text ? parseAddress(text, variable) : undefined;
}

export const formatAddress = ({ host, port }: Address) => `${host}:${port}`;
export const bareHost = ({ host }: Address) => host.replace(/^\[|\]$/g, '');

/** Turns a listen address into one that this machine can connect to. */
export function reachable({ host, port }: Address): Address {
  return { host: host === '0.0.0.0' || host === '[::]' ? '127.0.0.1' : host, port };
}

export async function acceptsConnections(address: Address): Promise<boolean> {
  const socket = connect(address.port, bareHost(address));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(5000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
