import { constants, open } from 'node:fs/promises';
import { join } from 'node:path';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import type { AttemptContext } from '../attempts/attend.js';
import { throughOutages } from '../gateway.client.js';
import { failure, outcome } from '../outcome.js';
import { outputOf, readOutputs } from './outputs.js';

const PIECE_BYTES = 1024 * 1024;
const LARGEST_UINT32 = 2 ** 32 - 1;

const NO_VIDEO = outcome(
  Result.FAILED,
  "The recording's video is missing or is no plain file; keep the app from writing outside its checkout.",
);

/** Sends what a recording has left. A success whose video did not get there is a failure. */
export async function uploadRecording(reached: Outcome, context: AttemptContext): Promise<Outcome> {
  const result = await readOutputs(outputOf(context.folder));
  if (!result || context.orders.ended.aborted) return reached;
  const durationMs = Math.min(Math.max(Math.round(result.durationMs), 0), LARGEST_UINT32);
  const send = async (file: string, name?: string) =>
    name !== undefined && (await upload(name, { file, durationMs }, context));
  const succeeded = reached.result === Result.SUCCEEDED;
  try {
    await send('screenshot', result.failureScreenshot);
    const sent = await send('video', result.video);
    if (sent) await send('poster', result.poster);
    return succeeded && !sent ? NO_VIDEO : reached;
  } catch (error) {
    return succeeded ? failure(error) : reached;
  }
}

/** Returns whether there was such a file. */
async function upload(
  name: string,
  about: { file: string; durationMs: number },
  { folder, machine, orders }: AttemptContext,
): Promise<boolean> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW;
  const handle = await open(join(outputOf(folder), name), flags).catch(() => undefined);
  if (!handle) return false;
  try {
    const size = Math.min((await handle.stat()).size, LARGEST_UINT32);
    const signal = orders.ended;
    let offset = 0;
    for await (const data of handle.createReadStream({ highWaterMark: PIECE_BYTES })) {
      const piece = { ...about, attempt: folder.id, size, offset, data: data as Buffer };
      await throughOutages(signal, () => machine.gateway.demos.uploadDemoFile(piece, { signal }));
      offset += piece.data.length;
    }
    return offset > 0;
  } finally {
    await handle.close();
  }
}
