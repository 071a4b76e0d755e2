import { Connection, type Trust } from '#rpc';
import { HomeFile } from '../home/files.js';

export interface Server {
  /** Its gRPC address. */
  url: string;
  trust: Trust;
}

/** What `yardmaster login` leaves for later commands. */
export const personalLogin = new HomeFile<Server & { token: string }>('personal-login.json');

export function connectTo({ url, trust }: Server, token?: string): Connection {
  return new Connection(url, { peer: `Yardmaster at ${url}`, token, trust });
}

export function trustInEnvironment(): Trust {
  return { ca: process.env.YARDMASTER_CA, insecure: process.env.YARDMASTER_INSECURE === 'true' };
}
