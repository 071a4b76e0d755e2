import type { RoundTask } from '#contracts/dispatcher/v1/job';
import { Refusal } from '#rpc';
import { demoKitFor } from '../demos/agent.kit.js';
import { throughOutages } from '../gateway.client.js';
import type { Machine } from '../machine.js';
import type { AttemptFolder } from './attempt.folder.js';

export type Supplies = ReturnType<typeof orderSupplies>;

/** Sends for all that a job needs from elsewhere, at once, so that its start waits only for the slowest. */
export function orderSupplies(folder: AttemptFolder, machine: Machine, signal: AbortSignal) {
  const { job, assignment } = folder;
  const ahead = machine.worktrees.fetchAhead(job.project);
  const fromServer = Promise.all([
    job.round && fetchBriefing(job.round, assignment.token, machine, signal),
    throughOutages(signal, () =>
      machine.gateway.secrets.getAttemptSecrets({ attempt: folder.id }, { signal }),
    ),
    demoKitFor(folder, machine, signal),
  ]);
  // A failure is met by whoever waits for them, if the attempt gets that far.
  void Promise.allSettled([fromServer, ahead?.heads]);
  return { fromServer, ahead };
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
  const [brief, { tools }] = await Promise.all([
    throughOutages(signal, () => gateway.rounds.getBrief({}, { token, signal })),
    throughOutages(signal, () => gateway.tools.listTools({}, { token, signal })),
  ]);
  return { brief, tools };
}
