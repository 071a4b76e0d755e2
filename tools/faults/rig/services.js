import { SERVICE_NAMES } from '#installation';
import { freeAddress } from '#testing';
import { Member } from './member.js';

/** A fifth of the default, with the periods that have to fit into it. */
export const LEASE_MS = 12_000;
export const SILENCE_MS = 3000;

/** The backstops for lost events keep their defaults, so that none of them covers up a loss. */
const PERIODS = {
  YARDMASTER_LEASE_MS: LEASE_MS,
  YARDMASTER_HEARTBEAT_MS: 1000,
  YARDMASTER_SILENCE_MS: SILENCE_MS,
  YARDMASTER_HEALTH_CHECK_MS: 10_000,
  YARDMASTER_REQUEST_HOLD_MS: 5000,
  YARDMASTER_RETRY_PAUSE_MS: 1000,
  YARDMASTER_RETRY_SET_ASIDE_MS: 5000,
  YARDMASTER_RELEASE_POLL_MS: 10_000,
  YARDMASTER_RELEASE_RETRY_MS: 1000,
  YARDMASTER_RELEASE_CHECKS_GRACE_MS: 1,
};

/** Two replicas of each service, not yet started. */
export async function planReplicas(env, logs) {
  const places = [];
  const shared = { ...env, ...PERIODS };
  const variable = (service, name) => `YARDMASTER_${service.toUpperCase()}_${name}`;
  for (const service of SERVICE_NAMES) {
    const addresses = [await freeAddress(), await freeAddress()];
    shared[variable(service, 'ADDRESS')] = addresses.join();
    places.push(...addresses.map((address, index) => ({ service, address, number: index + 1 })));
  }
  const replicas = [];
  for (const { service, address, number } of places) {
    const doors = service === 'gateway' && { grpc: await freeAddress(), http: await freeAddress() };
    const member = new Member({
      name: `${service}-${number}`,
      args: ['serve', service],
      env: {
        ...shared,
        [variable(service, 'LISTEN')]: address,
        ...(doors && { YARDMASTER_GRPC_LISTEN: doors.grpc, YARDMASTER_HTTP_LISTEN: doors.http }),
      },
      monitor: await freeAddress(),
      logs,
    });
    replicas.push(Object.assign(member, { service, address, doors }));
  }
  return replicas;
}
