import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import type { JobSpec } from '../holder-protocol.js';
import { outcome } from '../outcomes.js';
import { limitReached, removeCgroup } from './job-cgroup.js';

/** cgroup v1 has no event for the limit on processes, so the counters are polled. */
const POLL_MS = 500;

interface Reactions {
  notice(sentence: string): void;
  /** Ends the job with this outcome. */
  end(imposed: Outcome): void;
}

/** Notices, in the holder, that a job has reached a limit, and puts that in its outcome. */
export class LimitWatch {
  private reached?: string;
  private readonly timer?: NodeJS.Timeout;

  constructor(
    private readonly spec: Pick<JobSpec, 'cgroup' | 'title' | 'agent' | 'timeoutResult'>,
    private readonly reactions: Reactions,
  ) {
    if (spec.cgroup) this.timer = setInterval(() => this.look(), POLL_MS).unref();
  }

  /** Takes the outcome that the job would have had. Its processes must have ended. */
  async conclude(ran: Outcome): Promise<Outcome> {
    const { cgroup, agent, timeoutResult } = this.spec;
    clearInterval(this.timer);
    const reached = this.look();
    // The runner tries again, but it may be away.
    if (cgroup) await removeCgroup(cgroup).catch(() => undefined);
    if (!reached || ran.result === Result.STOPPED) return ran;
    // A test that the kernel ended has not passed, whatever the script around it exits with.
    if (!agent) return outcome(timeoutResult, reached, ran.outputTail);
    if (ran.result !== Result.FAILED && ran.result !== Result.REJECTED) return ran;
    // The agent may have lived on and failed for another reason, so that one stays in the summary.
    const { summary } = outcome(Result.FAILED, `${reached} ${ran.summary}`);
    return { ...ran, result: Result.FAILED, summary };
  }

  /** Returns the sentence for the limit that the job has reached, if it has. */
  look(): string | undefined {
    const { cgroup, title, agent, timeoutResult } = this.spec;
    if (!cgroup || this.reached) return this.reached;
    this.reached = limitReached(cgroup, title);
    if (!this.reached) return undefined;
    this.reactions.notice(this.reached);
    // An agent sees its command fail, and can try something smaller. A script may hang.
    if (!agent) this.reactions.end(outcome(timeoutResult, this.reached));
    return this.reached;
  }
}
