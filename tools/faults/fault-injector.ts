import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentRun } from './cluster/agent-monitor.js';
import type { Cluster } from './cluster/cluster.js';
import { type Fault, type FaultKind, FAULTS } from './faults.js';
import { randomFor } from './random.js';

const AT_ONCE = 3;
const WAIT_FOR_AGENT_MS = 4000;

type DueFault = Fault & { kind: FaultKind };

/** Injects a seeded list of faults into a cluster, and keeps the record of them. */
export class FaultInjector {
  /** The faults that have been done and undone. */
  readonly record: { kind: FaultKind; targets: string[]; from: number; until: number }[] = [];
  /** The kinds of fault that have no target on this machine. */
  readonly leftOut: FaultKind[];
  /** Each possible kind, as often as its weight says. */
  private readonly weighted: FaultKind[];
  private due: DueFault[];
  private readonly busy = new Set<string>();
  private readonly active = new Set<Promise<void>>();
  private readonly stopped = new AbortController();
  private drawn = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly seed: number,
    private readonly count: number,
    private readonly log: (text: string) => void,
  ) {
    const kinds = Object.keys(FAULTS) as FaultKind[];
    this.leftOut = kinds.filter(
      (kind) => FAULTS[kind].aim(cluster, randomFor()).targets.length === 0,
    );
    this.weighted = kinds
      .filter((kind) => !this.leftOut.includes(kind))
      .flatMap((kind) => Array<FaultKind>(FAULTS[kind].weight).fill(kind));
    this.due = Array.from({ length: count }, () => this.draw());
  }

  /** The share of the faults that have begun, from 0 to 1. */
  get progress() {
    return this.count === 0 ? 1 : 1 - this.due.length / this.count;
  }

  /** `progress` says how far the cards have come, and the faults keep step with that. */
  async run(progress: () => number, fail: (error: unknown) => void) {
    while (this.due.length > 0 || this.active.size > 0) {
      const next = this.due.find(({ targets }) => !targets.some((each) => this.busy.has(each)));
      if (next && this.active.size < AT_ONCE && this.progress <= progress()) {
        this.due.splice(this.due.indexOf(next), 1);
        const done = this.inject(next).catch(fail);
        this.active.add(done);
        void done.then(() => this.active.delete(done));
      }
      await sleep(250, undefined, { signal: this.cluster.signal });
    }
  }

  /** Starts no further fault, and resolves when those under way have been undone. */
  async stop() {
    this.due = [];
    this.stopped.abort();
    await Promise.all(this.active);
  }

  /** Goes through the weighted kinds in a shuffled order, and shuffles again when they run out. */
  private draw(named?: FaultKind): DueFault {
    const { weighted, seed } = this;
    const number = this.drawn++;
    const shuffled = randomFor(seed, 'deck', Math.floor(number / weighted.length)).shuffle(
      weighted,
    );
    const kind =
      named ?? shuffled[number % weighted.length] ?? assert.fail('No fault is possible.');
    return { kind, ...FAULTS[kind].aim(this.cluster, randomFor(seed, 'fault', number)) };
  }

  private async inject(fault: DueFault) {
    const { kind, targets } = fault;
    for (const target of targets) this.busy.add(target);
    const agent = await this.agentAtWork(targets);
    const from = Date.now();
    this.log(`${kind} ${targets.length > 2 ? '' : targets.join(' ')}`);
    const injected = fault.inject(this.stopped.signal);
    if (agent)
      this.cluster.monitor.hold(agent, Promise.race([injected, this.untilStale(agent, injected)]));
    if ((await injected) !== 'missed') this.record.push({ kind, targets, from, until: Date.now() });
    else if (!this.stopped.signal.aborted) this.due.push(this.draw('replayEvents'));
    for (const target of targets) this.busy.delete(target);
  }

  /**
   * Waits briefly for an agent that is to outlive the fault. A fault on a runner needs one on that
   * runner.
   */
  private async agentAtWork(targets: string[]) {
    const { runners, monitor } = this.cluster;
    const runner = runners.find(({ name }) => targets.includes(name));
    const fits = (run: AgentRun) => !runner || (run.runner === runner.name && run.kind === 'work');
    const deadline = Date.now() + WAIT_FOR_AGENT_MS;
    while (!monitor.atWork.some(fits) && Date.now() < deadline) await sleep(50);
    return monitor.atWork.findLast(fits);
  }

  /**
   * An agent that has lost its job is let go at once, so that it acts while stale and tests the
   * fencing.
   */
  private async untilStale(run: AgentRun, injected: Promise<unknown>) {
    let over = false;
    void Promise.allSettled([injected]).then(() => (over = true));
    while (!over && !this.cluster.monitor.isStale(run)) await sleep(100);
  }
}
