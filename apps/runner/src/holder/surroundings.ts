import type { LimitWatch } from '../limits/limit-watch.js';
import type { JobNetwork } from '../network/job-network.js';
import type { Masker } from '../processes/masker.js';
import { type CommandResult, runCommand } from '../processes/run-command.js';
import { shell } from '../processes/shell.js';
import type { Spool } from '../processes/spool.js';
import type { Confinement } from '../sandbox/sandbox.js';
import type { Refusals } from './refusals.js';

/** What a job's commands run with. */
export interface Surroundings {
  network: JobNetwork;
  refusals: Refusals;
  limits: LimitWatch;
  spool: Spool;
  masker: Masker;
  signal: AbortSignal;
}

/** Runs one of the project's commands, with its output in the transcript. */
export async function runShell(
  { name, script }: { name: string; script: string },
  confinement: Confinement,
  { network, spool, masker, signal }: Surroundings,
): Promise<CommandResult> {
  spool.add({ notice: `Running the ${name} command: ${script}` });
  return masker.mask(
    await runCommand(shell(script), network.enter(confinement), { spool, signal }),
  );
}
