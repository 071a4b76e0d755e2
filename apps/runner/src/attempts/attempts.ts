import { type Assignment, Instruction } from '#contracts/dispatcher/v1/runner';
import type { Machine } from '../machine.js';
import { AttemptFolder } from './attempt.folder.js';
import { Attempt } from './attempt.js';

/** Every attempt that this runner has not yet finished with. */
export class Attempts {
  private readonly all = new Map<string, { attempt: Attempt; card: string; done: Promise<void> }>();
  private readonly clearings = new Map<string, Promise<void>>();

  constructor(
    private readonly machine: Machine,
    private readonly onChange: () => void,
  ) {}

  /** Those whose outcome has not been acknowledged. */
  get held(): string[] {
    return [...this.all].filter(([, { attempt }]) => attempt.held).map(([id]) => id);
  }

  /** Takes up what an earlier runner left in the folder. */
  adopt(): void {
    const { folder: runner, logger } = this.machine;
    AttemptFolder.sweep(runner).catch((err: unknown) => logger.warn({ err }, 'Old files stay'));
    for (const folder of AttemptFolder.list(runner)) this.begin(folder);
  }

  accept(assignment: Assignment): void {
    if (!assignment.job || this.all.has(assignment.attempt)) return;
    this.begin(AttemptFolder.create(this.machine.folder, assignment, assignment.job));
  }

  instruct(instruction: Instruction): void {
    this.all.get(instruction.attempt)?.attempt.instruct(instruction);
  }

  /** Resolves once there is no attempt left, counting those that come meanwhile. */
  async finished(): Promise<void> {
    while (this.all.size > 0) await Promise.all([...this.all.values()].map(({ done }) => done));
  }

  /** Clears a card's files unless it has an attempt. One that arrives meanwhile waits. */
  async ifIdle(card: string, clear: () => Promise<void>): Promise<void> {
    if ([...this.all.values()].some((each) => each.card === card)) return;
    const clearing = clear().finally(() => this.clearings.delete(card));
    this.clearings.set(card, clearing);
    await clearing;
  }

  /** Ends every attempt as if it had lost its job, which saves its work. */
  giveUp(): void {
    for (const attempt of this.all.keys())
      this.instruct(Instruction.create({ attempt, stale: true }));
  }

  /** Lets go of every attempt, and leaves its holder at work. */
  async leave(): Promise<void> {
    await Promise.all([...this.all.values()].map(({ attempt, done }) => (attempt.leave(), done)));
  }

  private begin(folder: AttemptFolder): void {
    const attempt = new Attempt(folder, this.machine, this.onChange);
    const { card } = folder.job;
    const done = Promise.allSettled([this.clearings.get(card)])
      .then(() => attempt.run())
      .finally(() => this.all.delete(folder.id));
    this.all.set(folder.id, { attempt, card, done });
  }
}
