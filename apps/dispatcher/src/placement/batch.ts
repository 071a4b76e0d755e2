import type { RunnerStream } from '../runners/runner-stream.js';
import { type Load, type Runner, slotOf } from '../runners/runner.js';
import type { Candidate } from './candidates.js';
import { evaluate } from './rules.js';
import type { RuleResult } from './rules/rule.js';

export interface Placement {
  job: Candidate;
  stream: RunnerStream;
}

/** Jobs that are claimed in one transaction. Each is evaluated as if the earlier ones had started. */
export class Batch {
  readonly placements: Placement[] = [];
  private readonly added = new Map<Runner, Candidate[]>();

  constructor(readonly loadBefore: Load) {}

  readonly load: Load = (runner, kind) => {
    const added = this.added.get(runner)?.filter((job) => slotOf(job.kind) === slotOf(kind));
    return this.loadBefore(runner, kind) + (added?.length ?? 0);
  };

  /** A job with an exclusive resource is alone in its batch. No two jobs share a worktree. */
  admits({ project, worktree, exclusive }: Candidate): boolean {
    return this.placements.every(
      ({ job }) =>
        !exclusive &&
        !job.exclusive &&
        !(worktree && job.worktree === worktree && job.project === project),
    );
  }

  evaluate(job: Candidate, runners: Runner[]): RuleResult {
    const rounds = this.placements.filter(
      (placement) => placement.job.project === job.project && placement.job.kind === 'round',
    );
    return evaluate(
      { ...job, runningRounds: job.runningRounds + rounds.length },
      runners,
      this.load,
    );
  }

  add(placement: Placement): void {
    const { runner } = placement.stream;
    this.placements.push(placement);
    this.added.set(runner, [...(this.added.get(runner) ?? []), placement.job]);
  }
}
