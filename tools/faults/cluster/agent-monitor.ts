import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from '#testing';
import { randomFor } from '../random.js';

const LONGEST_PAUSE_MS = 2000;

/** A card's first round of each kind sometimes goes wrong, in this way. */
const MISTAKES: Record<string, string> = { work: 'break', review: 'reject' };

/** One start of an agent. */
export interface AgentRun {
  id: string;
  card: string;
  role: string;
  kind: string;
  commit: string;
  folder: string;
  runner: string;
  /** The agent is told to `succeed`, to `break` the check, or to `reject` in a review. */
  behaviour: string;
  began: number;
  ended?: number;
  files: { path: string; time: number }[];
  /** The files that it tried and could read or write. */
  reached?: string[];
}

/**
 * A TCP server to which the script agents and checks report what they do, and which tells agents
 * how to behave. The product can neither read nor change its record.
 */
export class AgentMonitor {
  port = 0;
  readonly runs: AgentRun[] = [];
  readonly checks: { commit: string; result: string }[] = [];
  /** Agents that are in the middle of their work, each with what it still waits for. */
  private readonly paused = new Map<AgentRun, Promise<unknown>[]>();
  private readonly server = createServer((socket) => this.serve(socket)).unref();

  constructor(private readonly seed: number) {}

  async listen() {
    this.port = await listenOnLoopback(this.server);
  }

  close() {
    this.server.close();
  }

  /** The agents that are in the middle of their work now. */
  get atWork() {
    return [...this.paused.keys()];
  }

  /** Keeps an agent at work until the promise has settled. */
  hold(run: AgentRun, until: Promise<unknown>) {
    this.paused.get(run)?.push(until);
  }

  /** Whether another agent has taken over a run's work. */
  isStale(run: AgentRun) {
    const works = this.runs.filter(({ card, kind }) => card === run.card && kind === 'work');
    return run.kind === 'work' && works.at(-1) !== run;
  }

  private serve(socket: Socket) {
    const lines = createInterface({ input: socket }).on('error', () => socket.destroy());
    lines.once('line', (line) => {
      void this.answer(line.split(' ')).then((reply) => socket.end(`${reply}\n`));
    });
  }

  private async answer([what, ...words]: string[]) {
    const [first = '', second = ''] = words;
    if (what === 'start') return this.start(words);
    if (what === 'checked') this.checks.push({ commit: first, result: second });
    const run = this.runs.find(({ id }) => id === first);
    if (!run) return '';
    if (what === 'pause') return this.pause(run);
    if (what === 'wrote') run.files.push({ path: second, time: Date.now() });
    if (what === 'reached') run.reached = words.slice(1);
    if (what === 'end') run.ended = Date.now();
    return '';
  }

  private start([
    card = '',
    role = '',
    kind = '',
    commit = '',
    folder = '',
    settings = '',
  ]: string[]) {
    const first = !this.runs.some((run) => run.card === card && run.kind === kind);
    const errs = first && randomFor(this.seed, card, kind).chance(kind === 'review' ? 0.2 : 0.06);
    const behaviour = (errs && MISTAKES[kind]) || 'succeed';
    const id = `run${this.runs.length + 1}`;
    const runner = /\/runners\/([^/]+)/.exec(settings)?.[1] ?? '';
    this.runs.push({
      id,
      card,
      role,
      kind,
      commit,
      folder,
      runner,
      behaviour,
      began: Date.now(),
      files: [],
    });
    const habit = randomFor(this.seed, card, 'habit').chance(0.5) ? 'commits' : 'leaves';
    return `${id} ${behaviour} ${habit}`;
  }

  private async pause(run: AgentRun) {
    const waits: Promise<unknown>[] = [
      sleep(randomFor(this.seed, run.id).between(0, LONGEST_PAUSE_MS)),
    ];
    this.paused.set(run, waits);
    while (waits.length > 0) await Promise.allSettled(waits.splice(0));
    this.paused.delete(run);
    return this.isStale(run) ? 'stale' : '';
  }
}
