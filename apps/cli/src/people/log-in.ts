import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DeviceLoginServiceDefinition } from '#contracts/gateway/v1/device_login';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { Refusal } from '#refusal';
import type { Client } from '#rpc';
import { connectTo, personalLogin, type Server, trustInEnvironment } from '../api/client.js';
import { liveState } from '../home/state.js';
import { parseAddress } from '../input/address.js';
import { print, remark, sentenceOf } from '../terminal/output.js';
import { localTime } from '../terminal/time.js';

const POLL_MS = 2000;

/** How long polling goes on while the server is unreachable, as during a restart. */
const OUTAGE_LIMIT_MS = 60_000;

interface Options {
  url?: string;
  ca?: string;
  insecure?: boolean;
}

export async function logIn(options: Options): Promise<void> {
  const server = serverOf(options);
  const connection = connectTo(server);
  const devices = connection.client(DeviceLoginServiceDefinition);
  const { token, code, url } = await devices.beginDeviceLogin({ device: `CLI on ${hostname()}` });
  remark(`Open ${url} in a browser, on any machine, and type this code:\n\n  ${code}\n`);
  const { expireTime } = await confirmation(devices, token);

  const earlier = personalLogin.read();
  personalLogin.write({ ...server, token });
  if (earlier) await signOut(earlier);
  const { name } = await connection.client(LoginServiceDefinition).getCaller({}, { token });
  print(
    { name, url: server.url, expireTime },
    () => `You are signed in to ${server.url} as ${name}, until ${localTime(expireTime)}.`,
  );
  if (process.env.YARDMASTER_TOKEN) remark('Commands use YARDMASTER_TOKEN until you unset it.');
}

/** Signing out succeeds locally even if the server cannot be reached. */
export async function signOut(login: Server & { token: string }): Promise<void> {
  try {
    await connectTo(login, login.token).client(LoginServiceDefinition).signOut({});
  } catch (error) {
    if (error instanceof Refusal && error.code === 'UNAUTHENTICATED') return;
    remark(
      `The old login was not ended; revoke it under Logins on the board. ${sentenceOf(error)}`,
    );
  }
}

function serverOf({ url: given, ca, insecure }: Options): Server {
  const earlier = personalLogin.read();
  const url = given ?? (process.env.YARDMASTER_URL || earlier?.url || liveState()?.grpc);
  if (!url || /^https?:\/\//.test(url)) {
    const board = (url && URL.parse(url)?.origin) || 'https://BOARD';
    throw new Error(
      `Name the server's gRPC address with --url HOST:PORT; the page ${board}/cli shows the whole command.`,
    );
  }
  parseAddress(url, given === undefined ? 'YARDMASTER_URL' : '--url');
  const asked = ca || insecure ? { ca, insecure } : trustInEnvironment();
  if (!asked.ca && !asked.insecure && earlier?.url === url) return { url, trust: earlier.trust };
  return { url, trust: { ...asked, ca: asked.ca && resolve(asked.ca) } };
}

async function confirmation(devices: Client<DeviceLoginServiceDefinition>, token: string) {
  for (let answeredAt = Date.now(); ; await sleep(POLL_MS)) {
    try {
      const login = await devices.getDeviceLogin({ token });
      if (login.confirmed) return login;
      answeredAt = Date.now();
    } catch (error) {
      const transient = error instanceof Refusal && error.retryable;
      if (!transient || Date.now() - answeredAt > OUTAGE_LIMIT_MS) throw error;
    }
  }
}
