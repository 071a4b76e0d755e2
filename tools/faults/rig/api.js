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
import { Connection } from '#rpc';
import { SILENCE_MS } from './services.js';

const SERVICES = {
  cards: CardServiceDefinition,
  conversation: ConversationServiceDefinition,
  fleet: FleetServiceDefinition,
  forges: ForgeServiceDefinition,
  overview: OverviewServiceDefinition,
  projects: ProjectServiceDefinition,
  setAside: SetAsideServiceDefinition,
  work: WorkServiceDefinition,
};

/** Signs in as the first admin, as the command line does beside a gateway. */
export async function signIn(gateway, encryptionKey) {
  const token = await new Signer(encryptionKey).sign({ kind: 'service', name: 'cli' });
  const connection = new Connection(gateway.address, { peer: 'The gateway', token });
  const login = connection.client(LoginServiceDefinition).signInOperator({ name: 'admin' });
  return (await login.finally(() => connection.close())).token;
}

/** A client that repeats each call, under one request id, until it has a yes or a no. */
export function connectApi(address, token, signal) {
  const connection = new Connection(address, { peer: 'Yardmaster', token, silenceMs: SILENCE_MS });
  const insisting = (call) => (fields) => {
    const request = { requestId: randomUUID(), ...fields };
    return retry(() => call(request), {
      signal,
      retries: Infinity,
      minTimeout: 200,
      maxTimeout: 2000,
      shouldRetry: ({ error }) => error.retryable,
    });
  };
  const mapValues = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
  return {
    ...mapValues(SERVICES, (service) => mapValues(connection.client(service), insisting)),
    close: () => connection.close(),
  };
}
