import type { RoundTask } from '#contracts/dispatcher/v1/job';
import { Refusal } from '#refusal';
import { demoKitFor } from '../demos/agent.kit.js';
import { throughOutages } from '../gateway.client.js';
import type { Machine } from '../machine.js';
import type { AttemptFolder } from './attempt.folder.js';

export type Supplies = Awaited<ReturnType<typeof orderSupplies>>;

/** Sends for all that a job needs from the server, at once, so that its start waits only for the slowest. */
export function orderSupplies(folder: AttemptFolder, machine: Machine, signal: AbortSignal) {
  const { job, assignment } = folder;
  return Promise.all([
    job.round && fetchBriefing(job.round, assignment.token, machine, signal),
    throughOutages(signal, () =>
      machine.gateway.secrets.getAttemptSecrets({ attempt: folder.id }, { signal }),
    ),
    demoKitFor(folder, machine, signal),
  ]);
}

async function fetchBriefing(
  task: RoundTask,
  token: string,
  machine: Machine,
  signal: AbortSignal,
) {
  const { gateway, folder } = machine;
  const problem = machine.programs.find(task.program).problem(folder);
  if (problem) throw new Refusal('FAILED_PRECONDITION', 'PROGRAM_UNUSABLE', problem);
  const [brief, list] = await Promise.all([
    throughOutages(signal, () => gateway.rounds.getBrief({}, { token, signal })),
    throughOutages(signal, () => gateway.tools.listTools({}, { token, signal })),
  ]);
  return { brief, tools: list.tools };
}
