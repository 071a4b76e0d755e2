import { mkdirSync } from 'node:fs';
import { constants, open } from 'node:fs/promises';
import { join } from 'node:path';
import { type DemoTask, type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { Refusal } from '#refusal';
import { findTools, readOutputs, recorderPaths } from '../demos/recorder-sandbox.js';
import { retryUntilReachable } from '../gateway-client.js';
import { failure, outcome } from '../outcomes.js';
import { COMMAND_DEFAULTS, type HolderJob, type JobContext, type PreparedJob } from './job-kind.js';
import { prepareCheckout, throwawayClone } from './preparation.js';

const PIECE_BYTES = 1024 * 1024;
const LARGEST_UINT32 = 2 ** 32 - 1;

const NO_VIDEO = outcome(
  Result.FAILED,
  "The recording's video is missing or is no plain file; keep the app from writing outside its checkout.",
);

const outputOf = ({ folder }: JobContext) => join(folder.scratch, 'recording');

/** Records a scenario in a clean checkout of one commit, and uploads the video. */
export const demoJob = (task: DemoTask): HolderJob => ({
  label: 'demo',
  prepare: (context) => prepare(task, context),
  run: { ...COMMAND_DEFAULTS, title: 'recording', setupCommand: task.setupCommand },
  finish: uploadRecording,
});

async function prepare(task: DemoTask, context: JobContext): Promise<PreparedJob> {
  const { ready, environment, variables } = await prepareCheckout(context, async (heads) => {
    // After a squash no branch leads to the commit, but the repository still has it.
    await context.checkout.origin.mirror.fetchCommit(task.commit);
    return throwawayClone(context, task)(heads);
  });
  const { tools, problem = '' } = findTools();
  if (!tools) throw new Refusal('FAILED_PRECONDITION', 'CANNOT_RECORD', problem);
  const out = outputOf(context);
  mkdirSync(out, { recursive: true });
  const readable = recorderPaths(tools, context.runner.folder.path);
  // Only the recorder gets the Demo env. The set-up command runs without it.
  const confinement = environment.confine({}, { readable, writable: [out], env: variables });
  const recording = { task, confinement, tools, out, secretNames: Object.keys(variables) };
  return { ...ready, ...environment.spec({}), recording };
}

/** Sends what a recording has left. A success whose video did not get there is a failure. */
async function uploadRecording(ran: Outcome, context: JobContext): Promise<Outcome> {
  const result = await readOutputs(outputOf(context));
  if (!result || context.signals.stopped.aborted) return ran;
  const durationMs = Math.min(Math.max(Math.round(result.durationMs), 0), LARGEST_UINT32);
  const send = async (file: string, name?: string) =>
    name !== undefined && (await upload(name, { file, durationMs }, context));
  const succeeded = ran.result === Result.SUCCEEDED;
  try {
    await send('screenshot', result.failureScreenshot);
    const sent = await send('video', result.video);
    if (sent) await send('poster', result.poster);
    return succeeded && !sent ? NO_VIDEO : ran;
  } catch (error) {
    return succeeded ? failure(error) : ran;
  }
}

/** Returns whether there was such a file. */
async function upload(
  name: string,
  about: { file: string; durationMs: number },
  context: JobContext,
): Promise<boolean> {
  const { folder, runner, signals } = context;
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW;
  const handle = await open(join(outputOf(context), name), flags).catch(() => undefined);
  if (!handle) return false;
  try {
    const size = Math.min((await handle.stat()).size, LARGEST_UINT32);
    const signal = signals.stopped;
    let offset = 0;
    for await (const data of handle.createReadStream({ highWaterMark: PIECE_BYTES })) {
      const piece = { ...about, attempt: folder.id, size, offset, data: data as Buffer };
      await retryUntilReachable(signal, () =>
        runner.gateway.demos.uploadDemoFile(piece, { signal }),
      );
      offset += piece.data.length;
    }
    return offset > 0;
  } finally {
    await handle.close();
  }
}
