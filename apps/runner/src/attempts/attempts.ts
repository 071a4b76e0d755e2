import { type Assignment, Instruction } from '#contracts/dispatcher/v1/runner';
import { AttemptFolder } from '../disk/attempt-folder.js';
import type { RunnerContext } from '../runner-context.js';
import { Attempt } from './attempt.js';

/** Every attempt that this runner has not yet finished with. */
export class Attempts {
  private readonly all = new Map<string, { attempt: Attempt; card: string; done: Promise<void> }>();
  private readonly evictions = new Map<string, Promise<void>>();

  constructor(
    private readonly runner: RunnerContext,
    private readonly onChange: () => void,
  ) {}

  /** The ids of the attempts whose outcome the dispatcher has not acknowledged. */
  get unacknowledged(): string[] {
    return [...this.all].filter(([, { attempt }]) => !attempt.acknowledged).map(([id]) => id);
  }

  /** Resumes the attempts that an earlier runner process left on disk. */
  adopt(): void {
    const { folder, logger } = this.runner;
    AttemptFolder.sweep(folder).catch((err: unknown) => logger.warn({ err }, 'Old files stay'));
    for (const attempt of AttemptFolder.list(folder)) this.begin(attempt);
  }

  accept(assignment: Assignment): void {
    if (!assignment.job || this.all.has(assignment.attempt)) return;
    this.begin(AttemptFolder.create(this.runner.folder, assignment, assignment.job));
  }

  instruct(instruction: Instruction): void {
    this.all.get(instruction.attempt)?.attempt.signals.apply(instruction);
  }

  /** Resolves once there is no attempt left, counting those that come meanwhile. */
  async finished(): Promise<void> {
    while (this.all.size > 0) await Promise.all([...this.all.values()].map(({ done }) => done));
  }

  /** Evicts a card's files unless the card has an attempt. An attempt that arrives meanwhile waits. */
  async ifIdle(card: string, evict: () => Promise<void>): Promise<void> {
    if ([...this.all.values()].some((each) => each.card === card)) return;
    const eviction = evict().finally(() => this.evictions.delete(card));
    this.evictions.set(card, eviction);
    await eviction;
  }

  /** Fences every attempt, as if it had lost its job. Each then saves its work. */
  fenceAll(): void {
    for (const attempt of this.all.keys())
      this.instruct(Instruction.create({ attempt, stale: true }));
  }

  /** Stops supervising every attempt. The holders keep running. */
  async detach(): Promise<void> {
    const all = [...this.all.values()];
    for (const { attempt } of all) attempt.signals.detach();
    await Promise.all(all.map(({ done }) => done));
  }

  private begin(folder: AttemptFolder): void {
    const attempt = new Attempt(folder, this.runner, this.onChange);
    const { card } = folder.job;
    const done = Promise.allSettled([this.evictions.get(card)])
      .then(() => attempt.run())
      .finally(() => this.all.delete(folder.id));
    this.all.set(folder.id, { attempt, card, done });
  }
}
