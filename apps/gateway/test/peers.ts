import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { newToken } from '#identity';
import { Refusal } from '#refusal';
import { until } from '#testing';
import { everyRpc, fakeService } from './fake-service.js';

export const runnerToken = newToken('runner');
export const roundToken = newToken('round');

function verifies(field, token, holder) {
  return async function* (requests) {
    const { value } = await requests.next();
    if (value[field] !== token) throw new Refusal('UNAUTHENTICATED', 'UNKNOWN', 'Enrol again.');
    yield holder;
  };
}

/** Fakes every other service, and returns the fakes by name. They know one runner and one round. */
export async function fakePeers(gateway) {
  const peers = {};
  for (const { owner } of everyRpc) {
    if (owner !== 'gateway') peers[owner] ??= await fakeService(gateway.testbed, owner);
  }
  peers.fleet.play(
    FleetServiceDefinition.methods.verifyRunner,
    verifies('credential', runnerToken, { id: 'r', name: 'mac', allowedTags: ['ios'] }),
  );
  peers.dispatcher.play(
    QueueServiceDefinition.methods.verifyAttemptToken,
    verifies('token', roundToken, {
      id: 'try',
      job: 'job',
      project: 'A',
      card: 'A-1',
      kind: 'work',
    }),
  );
  // If a tick has found no dispatcher, the gateway's channel pauses before it tries again.
  await until(() => gateway.client(ToolServiceDefinition, roundToken).listTools({}));
  return peers;
}
