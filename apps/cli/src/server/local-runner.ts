import { setTimeout as sleep } from 'node:timers/promises';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { client } from '../api/client.js';
import { HOME } from '../home/files.js';
import { runnerPrograms } from '../runner/programs.js';
import { isRunnerConnected } from './status.js';
import type { Supervisor } from './supervisor.js';

/** Starts the runner of this machine, which enrols as any other does. */
export async function startLocalRunner(
  supervisor: Supervisor,
  servicesReady: Promise<void>,
  agreements: { unsandboxed?: boolean; disposable?: boolean },
): Promise<void> {
  const fleet = () => client(FleetServiceDefinition);
  const programs = runnerPrograms();
  // Only the runner finds out whether it must enrol, so each start has a token, for that start alone.
  await supervisor.startRunner(() => {
    const enrolment = servicesReady.then(() => fleet().createEnrolmentToken({}));
    const settings = Promise.all([programs, enrolment]).then(([programs, { token }]) => ({
      home: HOME,
      url: supervisor.grpc,
      token,
      ...agreements,
      programs,
    }));
    // A token that cannot be revoked expires.
    const tidy = () =>
      enrolment.then(({ id }) => fleet().revokeEnrolmentToken({ id })).catch(() => undefined);
    return { settings, tidy };
  });
  while (!(await isRunnerConnected())) await sleep(25);
}
