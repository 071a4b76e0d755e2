import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, renameSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { RefusedHost } from '#contracts/dispatcher/v1/job';
import { type FilledFile, type KeptInstallSpec, parseLine } from '../holder-protocol.js';
import { writeSecretFiles } from '../holder/secret-files.js';
import type { Surroundings } from '../holder/surroundings.js';
import type { CommandResult } from '../processes/run-command.js';
import type { Confinement } from '../sandbox/sandbox.js';
import { whenAborted } from '../signals.js';
import { contentsOf, finishResult } from './result.js';

interface Installer extends Surroundings {
  confinement: Confinement;
  files: FilledFile[];
  /** Runs the install command. */
  run: () => Promise<CommandResult>;
}

/** What the job that ran an install tells those that waited for it. */
type Shared = CommandResult & { refused: RefusedHost[] };

export interface InstallResult extends CommandResult {
  /** The result was there, so this job did not run the command. */
  wasKept?: boolean;
}

const DONE = { exitCode: 0, output: '', wasKept: true };

/** Makes the result unless it is there. Of the jobs that need it at one time, one runs the command. */
export async function provideInstall(
  spec: KeptInstallSpec,
  installer: Installer,
): Promise<InstallResult> {
  const { spool, signal, refusals } = installer;
  // The lock is an abstract socket: it ends however its process dies, and no job's network has it.
  const address = `\0yardmaster-install-${createHash('sha256').update(spec.result).digest('hex')}`;
  while (!existsSync(spec.result)) {
    const ran = await withLock(address, async () => {
      const result = existsSync(spec.result) ? DONE : await install(spec, installer);
      return { ...result, refused: refusals.hosts };
    });
    if (ran) return ran;
    spool.add({ notice: 'Waiting for the install that another job is running.' });
    const heard = text(connect(address)).then(parseLine<Shared>, () => undefined);
    const other = await Promise.race([heard, whenAborted(signal)]);
    if (signal.aborted) return { output: '' };
    // Without an exit code, the other job was stopped or has died, and this one takes over.
    if (!other?.exitCode) continue;
    spool.stream('output', other.output);
    for (const host of other.refused) refusals.add(host);
    return other;
  }
  for (const host of contentsOf(spec.result).read()?.refused ?? []) refusals.add(host);
  return DONE;
}

/** Resolves to nothing if another process has the lock. Those that wait for it are sent the result. */
async function withLock(address: string, work: () => Promise<Shared>): Promise<Shared | undefined> {
  const waiting: Socket[] = [];
  const lock = createServer((socket) => waiting.push(socket.on('error', () => undefined)));
  try {
    await once(lock.listen(address), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
  let result: Shared | undefined;
  try {
    return (result = await work());
  } finally {
    lock.close();
    for (const socket of waiting) socket.end(JSON.stringify(result ?? {}));
  }
}

async function install(
  spec: KeptInstallSpec,
  { confinement, files, run, network, spool, refusals }: Installer,
) {
  await writeSecretFiles(files, network.enter(confinement));
  const ran = await run();
  if (ran.exitCode !== 0) return ran;
  const removed = await finishResult(spec, files, refusals.hosts);
  if (removed.length > 0) {
    const names = removed.slice(0, 10).join(', ');
    spool.add({
      notice: `Left out of the install's result, because they hold a secret: ${names}.`,
    });
  }
  renameSync(spec.draft, spec.result);
  return ran;
}
