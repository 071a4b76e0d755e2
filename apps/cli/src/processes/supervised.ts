import { setTimeout as sleep } from 'node:timers/promises';
import type { Exit } from '#embedded';
import { identify } from '../home/process-identity.js';
import type { ProcessState } from '../home/state.js';
import { sentenceOf } from '../terminal/output.js';
import { aborted } from './stop-signal.js';

const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 15_000;
/** A process that has lasted this long is not in a crash loop. */
const STEADY_AFTER_MS = 10_000;

export interface Launched {
  pid: number | undefined;
  /** Rejects with the cause if the process ends first. */
  ready: Promise<void>;
  /** Resolves to the cause of the exit. */
  exited: Promise<Error>;
  stop(): Promise<void>;
}

interface Description {
  title: string;
  names: string[];
  /** The path of the process's log. */
  log: string;
  launch: () => Launched | Promise<Launched>;
}

export interface Observer {
  changed(): void;
  say(sentence: string): void;
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`;
}

/** Keeps one process running, restarting it with backoff. A failed first start is not retried. */
export class Supervised {
  state: ProcessState;
  /** Settles with the first start, and rejects if that start is cancelled. */
  readonly started: Promise<void>;
  private readonly stopping = new AbortController();
  private readonly stopped = aborted(this.stopping.signal);
  private readonly supervision: Promise<void>;
  private readyAt?: number;

  constructor(
    private readonly description: Description,
    private readonly observer: Observer,
  ) {
    this.state = { names: description.names, ready: false };
    const first = this.start();
    this.started = first.then(() => this.stopping.signal.throwIfAborted());
    this.supervision = first.then(
      (launched) => this.keepRunning(launched),
      () => undefined,
    );
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.supervision;
  }

  /** Resolves once the process is ready or `stop` is called. If it rejects, the process has ended. */
  private async start(): Promise<Launched> {
    const launched = await this.description.launch();
    try {
      this.update({ identity: launched.pid ? identify(launched.pid) : undefined });
      await this.unlessStopped(launched.ready);
    } catch (error) {
      await launched.stop();
      throw error;
    }
    this.readyAt = Date.now();
    this.update({ ready: !this.stopping.signal.aborted, problem: undefined });
    return launched;
  }

  private async keepRunning(launched: Launched): Promise<void> {
    const { title, log } = this.description;
    for (let failures = 0; ;) {
      const cause = await this.unlessStopped(launched.exited);
      if (!cause) return launched.stop();
      if (Date.now() - (this.readyAt ?? 0) > STEADY_AFTER_MS) failures = 0;
      this.update({ ready: false, identity: undefined, problem: cause.message });
      this.observer.say(`Restarting ${title}. ${cause.message} The log is ${log}.`);

      let next: Launched | undefined;
      while (!next) {
        const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** failures++, LONGEST_BACKOFF_MS);
        await this.unlessStopped(sleep(backoffMs));
        if (this.stopping.signal.aborted) return;
        next = await this.start().catch((error) => this.noteFailedStart(sentenceOf(error)));
      }
      launched = next;
      if (this.state.ready) this.observer.say(`Restarted ${title}.`);
    }
  }

  /** Reports a cause once, however many starts fail with it. */
  private noteFailedStart(problem: string): undefined {
    if (problem !== this.state.problem) {
      this.observer.say(`Cannot start ${this.description.title}, and will keep trying. ${problem}`);
    }
    this.update({ identity: undefined, problem });
  }

  private unlessStopped<T>(promise: Promise<T>): Promise<T | undefined> {
    return Promise.race([promise, this.stopped]);
  }

  private update(change: Partial<ProcessState>): void {
    this.state = { ...this.state, ...change };
    this.observer.changed();
  }
}
