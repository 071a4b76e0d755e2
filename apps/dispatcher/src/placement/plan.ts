import type { Link } from '../runners/link.js';
import { type Load, type Runner, slotOf } from '../runners/runner.query.js';
import type { Candidate } from './candidate.query.js';
import { judge } from './rules.js';
import type { Verdict } from './rules/rule.js';

export interface Pick {
  job: Candidate;
  link: Link;
}

/** Jobs that are to start together. Each is judged as if those before it had started. */
export class Plan {
  readonly picks: Pick[] = [];
  private readonly added = new Map<Runner, Candidate[]>();

  constructor(readonly loadBefore: Load) {}

  readonly load: Load = (runner, kind) => {
    const added = this.added.get(runner)?.filter((job) => slotOf(job.kind) === slotOf(kind));
    return this.loadBefore(runner, kind) + (added?.length ?? 0);
  };

  /** A job that needs a resource, or the worktree of one here, is left for a plan of its own. */
  admits({ project, worktree, exclusive }: Candidate): boolean {
    return this.picks.every(
      ({ job }) =>
        !exclusive &&
        !job.exclusive &&
        !(worktree && job.worktree === worktree && job.project === project),
    );
  }

  judge(job: Candidate, runners: Runner[]): Verdict {
    const rounds = this.picks.filter(
      (pick) => pick.job.project === job.project && pick.job.kind === 'round',
    );
    return judge({ ...job, runningRounds: job.runningRounds + rounds.length }, runners, this.load);
  }

  add(pick: Pick): void {
    const { runner } = pick.link;
    this.picks.push(pick);
    this.added.set(runner, [...(this.added.get(runner) ?? []), pick.job]);
  }
}
