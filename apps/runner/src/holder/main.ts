import { createInterface } from 'node:readline';
import { HeldJob } from './held-job.js';
import { RunnerLink } from './runner-link.js';
import { ToolServer } from './tool-server.js';

// The holder: a process that is started ahead of its job, runs it, and outlives the runner if need be.

const [socketPath = ''] = process.argv.slice(2);
const link = new RunnerLink();
const tools = await ToolServer.listen();
const spec = await link.awaitJob(socketPath);
if (spec) {
  const job = new HeldJob(spec, link, tools);
  // Ctrl-C from an operator who has attached to the tmux session.
  process.on('SIGINT', job.stop);
  createInterface({ input: process.stdin }).on('line', job.onTypedLine);
  await job.run();
}
process.exit(0);
