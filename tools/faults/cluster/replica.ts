import { SERVICE_NAMES } from '#installation';
import { freeAddress } from '#testing';
import { ManagedProcess } from './managed-process.js';

/** The lease is a fifth of the default, and the periods that must fit into it are shortened too. */
export const LEASE_MS = 12_000;
export const SILENCE_MS = 3000;

/** The backstops for lost events keep their defaults, so that none of them covers up a loss. */
const PERIODS = {
  YARDMASTER_LEASE_MS: `${LEASE_MS}`,
  YARDMASTER_HEARTBEAT_MS: '1000',
  YARDMASTER_SILENCE_MS: `${SILENCE_MS}`,
  YARDMASTER_HEALTH_CHECK_MS: '10000',
  YARDMASTER_REQUEST_HOLD_MS: '5000',
  YARDMASTER_RETRY_PAUSE_MS: '1000',
  YARDMASTER_RETRY_SET_ASIDE_MS: '5000',
  YARDMASTER_RELEASE_POLL_MS: '10000',
  YARDMASTER_RELEASE_RETRY_MS: '1000',
  YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1',
};

export type Replica = Awaited<ReturnType<typeof prepareReplicas>>[number];

/** Prepares two replicas of each service, and starts none. */
export async function prepareReplicas(env: NodeJS.ProcessEnv, logs: string) {
  const places = [];
  const shared: NodeJS.ProcessEnv = { ...env, ...PERIODS };
  const variable = (service: string, name: string) => `YARDMASTER_${service.toUpperCase()}_${name}`;
  for (const service of SERVICE_NAMES) {
    const addresses = [await freeAddress(), await freeAddress()];
    shared[variable(service, 'ADDRESS')] = addresses.join();
    places.push(...addresses.map((address, index) => ({ service, address, number: index + 1 })));
  }
  const replicas = [];
  for (const { service, address, number } of places) {
    const ingress = service === 'gateway' && {
      grpc: await freeAddress(),
      http: await freeAddress(),
    };
    const replica = new ManagedProcess({
      name: `${service}-${number}`,
      args: ['serve', service],
      env: {
        ...shared,
        [variable(service, 'LISTEN')]: address,
        ...(ingress && {
          YARDMASTER_GRPC_LISTEN: ingress.grpc,
          YARDMASTER_HTTP_LISTEN: ingress.http,
        }),
      },
      monitor: await freeAddress(),
      logs,
    });
    replicas.push(Object.assign(replica, { service, address, ingress }));
  }
  return replicas;
}
