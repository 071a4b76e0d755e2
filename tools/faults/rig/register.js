import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomFor } from '../random.js';

const LONGEST_PAUSE_MS = 2000;

/** The agents' and the checks' own record, which the product can neither read nor change. */
export class Register {
  /** One for each time that an agent was started. */
  runs = [];
  checks = [];
  /** Agents that are in the middle of their work, each with what it still waits for. */
  #paused = new Map();
  #server = createServer((socket) => this.#serve(socket)).unref();

  constructor(seed) {
    this.seed = seed;
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.port = this.#server.address().port;
  }

  close() {
    this.#server.close();
  }

  /** The agents that are in the middle of their work now. */
  get atWork() {
    return [...this.#paused.keys()];
  }

  /** Keeps one of those at work until the promise has settled. */
  keep(run, until) {
    this.#paused.get(run)?.push(until);
  }

  /** Whether another agent has taken over a run's work. */
  isOvertaken(run) {
    const works = this.runs.filter(({ card, kind }) => card === run.card && kind === 'work');
    return run.kind === 'work' && works.at(-1) !== run;
  }

  #serve(socket) {
    const lines = createInterface({ input: socket }).on('error', () => socket.destroy());
    lines.once('line', async (line) => {
      const reply = await this.#hear(line.split(' '));
      socket.end(`${reply ?? ''}\n`);
    });
  }

  #hear([what, ...words]) {
    if (what === 'start') return this.#start(...words);
    if (what === 'checked') return void this.checks.push({ commit: words[0], result: words[1] });
    const run = this.runs.find(({ id }) => id === words[0]);
    if (what === 'pause') return this.#pause(run);
    if (what === 'wrote') run.files.push({ path: words[1], time: Date.now() });
    if (what === 'reached') run.reached = words.slice(1);
    if (what === 'end') run.ended = Date.now();
  }

  #start(card, role, kind, commit, folder) {
    const first = !this.runs.some((run) => run.card === card && run.kind === kind);
    const errs = first && randomFor(this.seed, card, kind).chance(kind === 'review' ? 0.2 : 0.06);
    const manner = (errs && { work: 'break', review: 'reject' }[kind]) || 'well';
    const id = `run${this.runs.length + 1}`;
    const runner = /\/runners\/([^/]+)/.exec(folder)?.[1];
    this.runs.push({
      id,
      card,
      role,
      kind,
      commit,
      folder,
      runner,
      manner,
      began: Date.now(),
      files: [],
    });
    const habit = randomFor(this.seed, card, 'habit').chance(0.5) ? 'commits' : 'leaves';
    return `${id} ${manner} ${habit}`;
  }

  async #pause(run) {
    const waits = [sleep(randomFor(this.seed, run.id).between(0, LONGEST_PAUSE_MS))];
    this.#paused.set(run, waits);
    while (waits.length > 0) await Promise.allSettled(waits.splice(0));
    this.#paused.delete(run);
    return this.isOvertaken(run) ? 'overtaken' : '';
  }
}
