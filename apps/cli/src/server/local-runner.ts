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
  const enrolment = servicesReady.then(() =>
    client(FleetServiceDefinition).createEnrolmentToken({}),
  );
  const settings = Promise.all([runnerPrograms(), enrolment]).then(([programs, { token }]) => ({
    home: HOME,
    url: supervisor.grpc,
    token,
    ...agreements,
    programs,
  }));
  await supervisor.startRunner(settings);
  while (!(await isRunnerConnected())) await sleep(25);
}
