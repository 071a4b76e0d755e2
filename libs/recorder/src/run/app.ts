import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../failure.js';
import { type Config, CONFIG_FILE } from '../format/config.js';
import { guardProcesses, MARK } from './app-processes.js';
import type { Secrets } from './secrets.js';

/** Far more is kept than shown, so that no secret is cut in two before it is masked. */
const LOG_KEPT = 256 * 1024;
const LOG_SHOWN = 4000;
const PROBE_MS = 10_000;

const invalid = (cause: string) => new Failure('invalid', cause, { file: CONFIG_FILE });

/** The repository's app, for as long as it is recorded. */
export class App {
  stop = () => Promise.resolve();
  private output = '';

  constructor(private readonly stopped: AbortSignal) {}

  endOfLog(secrets: Secrets): string | undefined {
    return (
      secrets.mask(stripVTControlCharacters(this.output)).slice(-LOG_SHOWN).trim() || undefined
    );
  }

  async start({ devCommand, port }: Config, baseUrl: string, fresh: boolean): Promise<void> {
    if (!devCommand) {
      if (fresh) throw invalid('there is no devCommand to start the app with; add one.');
      if (await this.answers(baseUrl, PROBE_MS)) return;
      throw invalid(`nothing answers at ${baseUrl}; start the app, or add a devCommand.`);
    }
    const { command, args, readyUrl, timeoutMs } = devCommand;
    if (!fresh && (await this.answers(readyUrl, PROBE_MS))) return;
    for (const url of [readyUrl, baseUrl]) {
      if (!(await isTaken(new URL(url)))) continue;
      throw invalid(
        `something else already listens on ${new URL(url).host}; stop it, or use \${PORT} in baseUrl and readyUrl so that each recording has its own port.`,
      );
    }

    const mark = randomUUID();
    const child = spawn(command, args, {
      env: { ...process.env, ...(port && { PORT: port }), [MARK]: mark },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    if (child.pid) this.stop = guardProcesses(child.pid, mark);
    await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
      const why = error.code === 'ENOENT' ? 'there is no such program' : error.code;
      throw invalid(
        `"${command}" cannot be started (${why}); name one program, and put its arguments in args.`,
      );
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.output = (this.output + text).slice(-LOG_KEPT);
      });
    }

    const deadline = Date.now() + timeoutMs;
    while (!(await this.answers(readyUrl, Math.max(1, deadline - Date.now())))) {
      // A command that succeeds may have left the app running, as `docker compose up -d` does.
      const end = child.signalCode ?? (child.exitCode && `exit code ${child.exitCode}`);
      await sleep(100, undefined, { signal: this.stopped });
      if (end) throw invalid(`the app ended with ${end} before it answered; see its log.`);
      if (Date.now() > deadline) {
        throw invalid(
          `the app did not answer at ${readyUrl} within ${timeoutMs / 1000} s; see its log, or raise devCommand.timeoutMs.`,
        );
      }
    }
  }

  private async answers(url: string, withinMs: number): Promise<boolean> {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), withinMs);
    try {
      const signal = AbortSignal.any([this.stopped, timeout.signal]);
      const response = await fetch(url, { redirect: 'manual', signal });
      await response.body?.cancel();
      return response.status < 500;
    } catch {
      return false;
    } finally {
      clearTimeout(timer);
    }
  }
}

async function isTaken({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '');
  const socket = connect(Number(port) || (protocol === 'https:' ? 443 : 80), host);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
