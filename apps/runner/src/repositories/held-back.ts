import { Refusal } from '#refusal';

/** A failure that another try would only repeat. */
export class NeedsPerson extends Refusal {
  readonly needsPerson = true;
}

/** Why some work cannot be pushed as it is. */
export interface Objection {
  /** The start of a sentence, such as "README.md has conflict markers". */
  problem: string;
  /** What the agent can do about it, in the imperative. */
  fix: string;
  /** If set, the card waits for a person. Otherwise the round is retried like any that failed. */
  needsPerson?: boolean;
  /** The cause may lie in an earlier commit only, so the same files in one commit might pass. */
  mayBeHistory?: boolean;
  /** The files at fault. */
  paths?: string[];
}

/** Work that stays in its worktree, because the runner or the repository objects to it. */
export class HeldBack extends Refusal {
  constructor(readonly objection: Objection) {
    const { problem, fix, needsPerson } = objection;
    const next = needsPerson
      ? 'once a person runs the card again, the agent is asked to'
      : 'the next round has to';
    super('ABORTED', 'HELD_BACK', `${problem}; the work stays on the runner, and ${next} ${fix}.`);
  }

  get needsPerson(): boolean {
    return this.objection.needsPerson ?? false;
  }
}

/** For a `catch`: returns the objection if the work was held back, and rethrows any other error. */
export function objectionIn(error: unknown): Objection {
  if (error instanceof HeldBack) return error.objection;
  throw error;
}
