import { randomUUID } from 'node:crypto';
import retry from 'p-retry';
import {
  CardServiceDefinition,
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { OverviewServiceDefinition } from '#contracts/dispatcher/v1/overview';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { SetAsideServiceDefinition } from '#contracts/gateway/v1/set_aside';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { Signer } from '#identity';
import { Refusal } from '#refusal';
import { type Client, Connection, type ServiceDefinition } from '#rpc';
import { SILENCE_MS } from './replica.js';

const SERVICES = {
  cards: CardServiceDefinition,
  conversation: ConversationServiceDefinition,
  deadLetters: SetAsideServiceDefinition,
  fleet: FleetServiceDefinition,
  forges: ForgeServiceDefinition,
  overview: OverviewServiceDefinition,
  projects: ProjectServiceDefinition,
  work: WorkServiceDefinition,
};

export type Api = { [Name in keyof typeof SERVICES]: Client<(typeof SERVICES)[Name]> };

/** Signs in as the first admin, as the command line does beside a gateway. */
export async function signIn(address: string, encryptionKey: string) {
  const token = await new Signer(encryptionKey).sign({ kind: 'service', name: 'cli' });
  const connection = new Connection(address, { peer: 'The gateway', token });
  const login = connection.client(LoginServiceDefinition).signInOperator({ name: 'admin' });
  return (await login.finally(() => connection.close())).token;
}

/** Makes clients that repeat each call, with one request id for idempotency, until it is answered. */
export function connectApi(address: string, token: string, signal: AbortSignal) {
  const connection = new Connection(address, { peer: 'Yardmaster', token, silenceMs: SILENCE_MS });
  const retrying = (call: (request: object) => unknown) => (fields: object) => {
    const request = { requestId: randomUUID(), ...fields };
    return retry(() => call(request), {
      signal,
      retries: Infinity,
      minTimeout: 200,
      maxTimeout: 2000,
      shouldRetry: ({ error }) => error instanceof Refusal && error.retryable,
    });
  };
  const mapValues = <T>(object: Record<string, T>, change: (value: T) => unknown) =>
    Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
  const api = mapValues<ServiceDefinition>(SERVICES, (service) =>
    mapValues(connection.client(service), retrying),
  );
  return { api: api as Api, close: () => connection.close() };
}
