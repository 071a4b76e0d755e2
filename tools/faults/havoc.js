import { setTimeout as sleep } from 'node:timers/promises';
import { FAULTS } from './faults.js';
import { randomFor } from './random.js';

const AT_ONCE = 3;
const WAIT_FOR_AGENT_MS = 4000;

/** Does a seeded list of faults to a rig, and keeps the record of them. */
export class Havoc {
  /** Those that have been done, each with its kind, its targets and its times. */
  record = [];
  #busy = new Set();
  #active = new Set();
  #drawn = 0;
  #stopped = new AbortController();

  constructor(rig, { seed, faults, say }) {
    Object.assign(this, { rig, seed, count: faults, say });
    const canBeDone = (kind) => FAULTS[kind].hits(rig, randomFor()).length > 0;
    const kinds = Object.keys(FAULTS).filter(canBeDone);
    this.impossible = Object.keys(FAULTS).filter((kind) => !canBeDone(kind));
    this.deck = kinds.flatMap((kind) => Array(FAULTS[kind].copies).fill(kind));
    this.due = Array.from({ length: faults }, () => this.#draw());
  }

  /** From 0 to 1. */
  get progress() {
    return this.count === 0 ? 1 : 1 - this.due.length / this.count;
  }

  /** `progress` says how far the cards have come, and the faults keep step with that. */
  async run(progress, fail) {
    while (this.due.length > 0 || this.#active.size > 0) {
      const next = this.due.find(({ targets }) => !targets.some((each) => this.#busy.has(each)));
      if (next && this.#active.size < AT_ONCE && this.progress <= progress()) {
        this.due.splice(this.due.indexOf(next), 1);
        const done = this.#inflict(next).catch(fail);
        this.#active.add(done);
        void done.then(() => this.#active.delete(done));
      }
      await sleep(250, undefined, { signal: this.rig.signal });
    }
  }

  /** Starts no further fault, and resolves when those under way have been undone. */
  async stop() {
    this.due = [];
    this.#stopped.abort();
    await Promise.all(this.#active);
  }

  #draw(named) {
    const { deck, seed } = this;
    const number = this.#drawn++;
    const shuffled = randomFor(seed, 'deck', Math.floor(number / deck.length)).shuffle(deck);
    const kind = named ?? shuffled[number % deck.length];
    const random = randomFor(seed, 'fault', number);
    return { kind, random, targets: FAULTS[kind].hits(this.rig, random) };
  }

  async #inflict({ kind, targets, random }) {
    for (const target of targets) this.#busy.add(target);
    const names = targets.map(({ name }) => name);
    const witness = await this.#agentAtWork(targets.find(({ home }) => home));
    const from = Date.now();
    this.say(`${kind} ${names.length > 2 ? '' : names.join(' ')}`);
    const inflicted = FAULTS[kind].inflict(targets, random, this.#stopped.signal);
    this.rig.register.keep(witness, Promise.race([inflicted, this.#overtaken(witness, inflicted)]));
    const { missed } = (await inflicted) ?? {};
    if (!missed) this.record.push({ kind, targets: names, from, until: Date.now() });
    else if (!this.#stopped.signal.aborted) this.due.push(this.#draw('replayEvents'));
    for (const target of targets) this.#busy.delete(target);
  }

  /** Each fault is given an agent to outlive it: on the runner that it hits, if it hits one. */
  async #agentAtWork(runner) {
    const fits = (run) => !runner || (run.runner === runner.name && run.kind === 'work');
    const deadline = Date.now() + WAIT_FOR_AGENT_MS;
    while (!this.rig.register.atWork.some(fits) && Date.now() < deadline) await sleep(50);
    return this.rig.register.atWork.findLast(fits);
  }

  /** An agent that has lost its job goes on at once, so that it acts while it is stale. */
  async #overtaken(run, inflicted) {
    let over = !run;
    void Promise.allSettled([inflicted]).then(() => (over = true));
    while (!over && !this.rig.register.isOvertaken(run)) await sleep(100);
  }
}
