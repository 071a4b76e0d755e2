import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobService } from '#contracts/board/v1/environment';
import { SERVICE_LOGS } from '../holder-protocol.js';
import { lastLineOf, SUMMARY_BYTES } from '../outcomes.js';
import { ProcessTree } from '../processes/process-tree.js';
import { runCommand } from '../processes/run-command.js';
import { shell } from '../processes/shell.js';
import type { Confinement } from '../sandbox/sandbox.js';
import type { Surroundings } from './surroundings.js';

const READY_WITHIN_MS = 120_000;
const POLL_MS = 50;
const LONGEST_LOG = 10 * 1024 * 1024;

/** How /proc marks a socket that listens: TCP by its state, a Unix socket by its flags. */
const LISTENING = { tcp: /^.* 0A .*$/gm, tcp6: /^.* 0A .*$/gm, unix: /^.* 00010000 .*$/gm };

/** The holder's own listeners for allowed hosts, at 127.64.x.y or on a low port, come at any time. */
const FORWARDED = /^\s*\d+: (\w{4}407F:|0{8}:0[0-3])/;

/** Why a service is not ready, as the end of a sentence about it, and the end of its output. */
export interface ServiceFailure {
  what: string;
  output: string;
}

/** The commands that run beside a job. Their output goes to files, which the job can read. */
export class Services {
  private readonly trees: ProcessTree[] = [];
  private ending = false;

  constructor(private readonly surroundings: Surroundings) {}

  /** Resolves once the service is ready, or has failed. */
  async start(service: JobService, confinement: Confinement): Promise<ServiceFailure | undefined> {
    const { spool, masker, signal } = this.surroundings;
    const { name, command, readyCommand } = service;
    spool.add({ notice: `Starting the service ${name}: ${command}` });
    // The command waits for its input to end, so that the sockets from before it can be listed.
    const argv = ['sh', '-c', 'read -r _; exec "$@"', 'sh', ...shell(command)];
    let onStart = () => {};
    const started = new Promise<void>((resolve) => (onStart = resolve));
    const tree = new ProcessTree(argv, confinement, () => onStart());
    this.trees.push(tree);
    const output = keepLog(tree, join(confinement.env[SERVICE_LOGS] ?? '', `${name}.log`));
    let exitCode: number | undefined;
    const exited = tree.exited.then((code) => void (exitCode = code));
    await Promise.race([started, exited]);
    const before = new Set(listeningSockets(tree.pid));
    tree.stdin.end();

    const deadline = AbortSignal.any([signal, AbortSignal.timeout(READY_WITHIN_MS)]);
    const isReady = async () => {
      if (readyCommand) {
        const ran = await runCommand(shell(readyCommand), confinement, { signal: deadline });
        return ran.exitCode === 0;
      }
      // A command that exits 0 has started a daemon, and has waited for it.
      const listening = listeningSockets(tree.pid);
      return (
        exitCode === 0 || !existsSync('/proc/net') || listening.some((each) => !before.has(each))
      );
    };
    while (!exitCode && !deadline.aborted) {
      if (await isReady()) {
        void exited.then(() => {
          if (!exitCode || this.ending) return;
          const said = lastLineOf(masker.mask(output()));
          spool.add({ notice: `The service ${name} exited with ${exitCode}${said}.` });
        });
        return undefined;
      }
      await sleep(POLL_MS);
    }
    await tree.end();
    spool.stream('output', output());
    const late = readyCommand ? 'was not ready' : 'has no ready command, and listened on no port';
    const what = deadline.aborted ? `${late} within 2 minutes` : `exited with ${exitCode}`;
    return { what, output: masker.mask(output()) };
  }

  async stop(): Promise<void> {
    this.ending = true;
    await Promise.all(this.trees.map((tree) => tree.end()));
  }
}

/** Returns a function that gives the end of the output. */
function keepLog(tree: ProcessTree, path: string): () => string {
  let tail = '';
  let length = 0;
  for (const stream of [tree.stdout, tree.stderr]) {
    stream.setEncoding('utf8').on('data', (piece: string) => {
      tail = (tail + piece).slice(-4 * SUMMARY_BYTES);
      length += piece.length;
      try {
        if (length <= LONGEST_LOG) appendFileSync(path, piece);
      } catch {
        // A full disk must not end the holder.
      }
    });
  }
  return () => tail;
}

/** The inodes of the sockets that listen in a process's network. */
function listeningSockets(pid?: number): string[] {
  return Object.entries(LISTENING).flatMap(([table, pattern]) => {
    try {
      const rows = readFileSync(`/proc/${pid}/net/${table}`, 'utf8').match(pattern) ?? [];
      return rows
        .filter((row) => !FORWARDED.test(row))
        .map((row) => row.trim().split(/\s+/)[table === 'unix' ? 6 : 9] ?? '');
    } catch {
      return [];
    }
  });
}
