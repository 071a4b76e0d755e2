import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { recorderCommand } from '#recorder';
import type { RecordingSpec } from '../holder-protocol.js';
import { lastLineOf, outcome } from '../outcomes.js';
import type { Masker } from '../processes/masker.js';
import { runCommand } from '../processes/run-command.js';
import type { Spool } from '../processes/spool.js';
import { readOutputs } from './recorder-sandbox.js';

/** These ports lie below the range that a system uses for outgoing connections. */
const PORTS = [20_000, 30_000] as const;

/** Runs the recorder, in the holder, and leaves no process of it or of the app behind. */
export async function record(
  { task: { scenario }, confinement, ...recording }: RecordingSpec,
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
    const sentence = `The recorder ended without a result${lastLineOf(output)}; read its transcript, and check the runner's memory and disk.`;
    return outcome(Result.FAILED, sentence, output);
  }
  if (result.status === 'passed' && result.video) return outcome(Result.SUCCEEDED, 'Recorded.');
  const { cause = 'The recording left no video; read its transcript.', appLog } =
    masker.mask(result);
  return outcome(result.status === 'broken' ? Result.FAILED : Result.REJECTED, cause, appLog);
}

/**
 * Finds a free TCP port. It stays unused until the app is up, so the UDP port of the same number is
 * held as a lock: every recording on the machine respects that, and it ends with the process.
 */
async function claimPort(): Promise<{ port: number; release(): void }> {
  for (;;) {
    const port = randomInt(...PORTS);
    const claim = createSocket('udp4');
    try {
      await once(claim.bind(port, '127.0.0.1'), 'listening');
      const probe = createServer();
      await once(probe.listen(port, '127.0.0.1'), 'listening');
      await once(probe.close(), 'close');
      return { port, release: () => void claim.close() };
    } catch (error) {
      claim.close();
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    }
  }
}
