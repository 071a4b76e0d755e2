import { type DemoTask, type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { recorderCommand } from '#recorder';
import type { RecordingPlan } from '../holder/holder.protocol.js';
import type { Masker } from '../holder/masker.js';
import { runCommand } from '../holder/run-command.js';
import type { Spool } from '../holder/spool.js';
import { lastWords, outcome } from '../outcome.js';
import { readOutputs } from './outputs.js';
import { claimPort } from './port.claim.js';

/** Runs the recorder, in the holder, and leaves no process of it or of the app behind. */
export async function record(
  { scenario }: DemoTask,
  { confinement, ...recording }: RecordingPlan,
  { spool, masker, signal }: { spool: Spool; masker: Masker; signal: AbortSignal },
): Promise<Outcome> {
  const claim = await claimPort();
  const { port } = claim;
  spool.add({ notice: `Recording ${scenario} on port ${port}.` });
  const { command, env } = recorderCommand({ ...recording, scenario, port, freshApp: true });
  const confined = { ...confinement, env: { ...confinement.env, ...env } };
  const ran = await runCommand(command, confined, { spool, signal }).finally(() => claim.release());

  const result = await readOutputs(recording.out);
  if (!result) {
    const output = masker.mask(ran.output);
    const sentence = `The recorder ended without a result${lastWords(output)}; read its transcript, and check the runner's memory and disk.`;
    return outcome(Result.FAILED, sentence, output);
  }
  if (result.status === 'passed' && result.video) return outcome(Result.SUCCEEDED, 'Recorded.');
  const { cause = 'The recording left no video; read its transcript.', appLog } =
    masker.mask(result);
  return outcome(result.status === 'broken' ? Result.FAILED : Result.REJECTED, cause, appLog);
}
