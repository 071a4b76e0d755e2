import { createInterface } from 'node:readline';
import { JobNetwork } from '../network/job-network.js';
import { HeldJob } from './held-job.js';
import { RunnerLink } from './runner-link.js';

// The holder: a process that is started ahead of its job, runs it, and outlives the runner if need be.

const [socketPath = '', bwrap, nsenter] = process.argv.slice(2);
const link = new RunnerLink();
const network = JobNetwork.open(bwrap && nsenter ? { bwrap, nsenter } : undefined);
// The job reports a failure, if one comes.
network.catch(() => undefined);
const spec = await link.awaitJob(socketPath);
if (spec) {
  Object.assign(process.env, spec.companyProxy);
  const job = new HeldJob(spec, link);
  // Ctrl-C from an operator who has attached to the tmux session.
  process.on('SIGINT', job.stop);
  createInterface({ input: process.stdin }).on('line', job.onTypedLine);
  await job.run(network);
}
process.exit(0);
