import { setTimeout as sleep } from 'node:timers/promises';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { client } from '../api/client.js';
import { HOME } from '../home/files.js';
import { runnerPrograms } from '../runner/this-machine.js';
import { isRunnerConnected } from './status.js';
import type { Supervisor } from './supervisor.js';

/** Starts the runner of this machine, which enrols as any other does. */
export async function startLocalRunner(
  supervisor: Supervisor,
  servicesReady: Promise<void>,
  flags: { readable?: string[]; unsandboxed?: boolean; disposable?: boolean },
): Promise<void> {
  const fleet = () => client(FleetServiceDefinition);
  const programs = runnerPrograms();
  // Only the runner knows whether it must enrol, so each start gets a token of its own.
  await supervisor.startRunner(() => {
    const enrolment = servicesReady.then(() => fleet().createEnrolmentToken({}));
    const settings = Promise.all([programs, enrolment]).then(([programs, { token }]) => ({
      home: HOME,
      url: supervisor.grpc,
      token,
      ...flags,
      programs,
    }));
    // If revoking fails, the token still expires.
    const cleanUp = () =>
      enrolment.then(({ id }) => fleet().revokeEnrolmentToken({ id })).catch(() => undefined);
    return { settings, cleanUp };
  });
  while (!(await isRunnerConnected())) await sleep(25);
}
