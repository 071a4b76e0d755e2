import type { Round } from '#contracts/board/v1/card';
import { Delivery, type Release, Step } from '#contracts/release/v1/release';

export const STEP_LIMIT_SECONDS = 30 * 60;

/** A runner ends a step at its limit, so a step that is still open after this has lost its runner. */
const OVERDUE_MS = (STEP_LIMIT_SECONDS + 120) * 1000;
const SMOKES_PER_SOAK = 10;

export type State =
  | 'deploying'
  | 'unsettled'
  | 'soaking'
  | 'judging'
  | 'rolling_back'
  | 'reverting'
  | 'released'
  | 'reverted';

export interface Progress {
  state: State;
  /** The kind of step that should begin now. */
  begin?: 'deploy' | 'smoke' | 'rollback';
  /** When time alone will change the answer, in epoch milliseconds. */
  until?: number;
}

export const isUnderWay = ({ state }: Step) => state === 'queued' || state === 'running';
export const isOver = ({ state }: { state: string }) => ['released', 'reverted'].includes(state);
export const deliveryOf = ({ delivery }: Release) => delivery ?? Delivery.create();

export const lastStep = ({ steps }: Release, kind: string) =>
  steps.findLast((step) => step.kind === kind);

/** The state machine of a release. The state is derived from its steps and verdict, never set. */
export function progressOf(release: Release, now: number): Progress {
  const { method, rollbackCommand } = deliveryOf(release);
  if (method === 'none' || release.verdict?.good) return { state: 'released' };

  if (!release.verdict) {
    const deploy = lastStep(release, 'deploy');
    if (!deploy) return { state: 'deploying', begin: release.commit ? 'deploy' : undefined };
    if (deploy.state === 'succeeded') return soak(release, timeOf(deploy.endTime), now);
    return deploy.state === 'failed' ? { state: 'judging' } : awaited(deploy, 'deploying', now);
  }

  if (rollbackCommand) {
    const rollback = lastStep(release, 'rollback');
    if (!rollback) return { state: 'rolling_back', begin: 'rollback' };
    if (rollback.state !== 'succeeded') return awaited(rollback, 'rolling_back', now);
  }
  return { state: release.revertCommit ? 'reverted' : 'reverting' };
}

/** Begins the step that is due, and sets the resulting state. */
export function advanced(release: Release, now: number, id: string): Release {
  const { begin, state } = progressOf(release, now);
  if (!begin) return { ...release, state };
  const { method, ...delivery } = deliveryOf(release);
  const step =
    begin === 'deploy' && method === 'forge'
      ? { state: 'running', startTime: new Date(now) }
      : { state: 'queued', command: delivery[`${begin}Command`] };
  return {
    ...release,
    state,
    steps: [...release.steps, Step.create({ id, kind: begin, ...step })],
  };
}

/** Updates only a step that is under way, so no report overrules a person who has settled it. */
export function reported(release: Release, id: string, update: Partial<Step>): Release {
  const steps = release.steps.map((step) =>
    step.id === id && isUnderWay(step) ? { ...step, ...update } : step,
  );
  return { ...release, steps };
}

export function actionsOf(release: Release): string[] {
  const { state, steps, verdict, problem } = release;
  const open = ['deploying', 'unsettled', 'rolling_back'].includes(state) && steps.length > 0;
  const judgeable = ['unsettled', 'soaking', 'judging'].includes(state) && !verdict;
  const stuck = state === 'reverting' && !!problem;
  return [...(open ? ['settle'] : []), ...(judgeable || stuck ? ['judge'] : [])];
}

export function settled(
  release: Release,
  succeeded: boolean,
  person: string,
  now: number,
): Release {
  const state = succeeded ? 'succeeded' : 'failed';
  const steps = release.steps.map((step, index, all) => {
    if (index < all.length - 1) return step;
    const summary = `${step.summary} Settled as ${state} by ${person}.`.trim();
    return { ...step, state, summary, endTime: new Date(now) };
  });
  return { ...release, steps };
}

export function judged(release: Release, verdict: Release['verdict'], now: number): Release {
  const steps = release.steps.map((step) =>
    isUnderWay(step) ? { ...step, state: 'cancelled', endTime: new Date(now) } : step,
  );
  return { ...release, steps, verdict };
}

/** A round counts only if it judged the work in this release, and not in an earlier one. */
export function judgedByAgent(release: Release, round: Round & { card: string }): Release {
  const lead = release.cards.at(-1);
  const asked = release.state === 'judging' && deliveryOf(release).judge === 'agent';
  if (!asked || round.card !== lead?.card || round.commit !== lead.judgedCommit) return release;
  // An agent cannot know of a manual deploy, so only a person can call a failed deploy good.
  const good = round.verdict === 'approve' && lastStep(release, 'deploy')?.state === 'succeeded';
  return { ...release, verdict: { good, judge: round.agent, reason: round.summary } };
}

function awaited(step: Step, state: State, now: number): Progress {
  if (!isUnderWay(step)) return { state: 'unsettled' };
  if (!step.startTime) return { state };
  const until = timeOf(step.startTime) + OVERDUE_MS;
  return now < until ? { state, until } : { state: 'unsettled' };
}

/** Smoke checks run from the deploy until just after the soak. The first failure ends the soak. */
function soak(release: Release, start: number, now: number): Progress {
  const { smokeCommand, soakSeconds } = deliveryOf(release);
  const end = start + soakSeconds * 1000;
  if (!smokeCommand) return now < end ? { state: 'soaking', until: end } : { state: 'judging' };

  const smoke = lastStep(release, 'smoke');
  if (!smoke) return { state: 'soaking', begin: 'smoke' };
  if (isUnderWay(smoke)) return { state: 'soaking' };
  const isLast = soakSeconds === 0 || timeOf(smoke.startTime) >= end;
  if (smoke.state !== 'succeeded' || isLast) return { state: 'judging' };
  const until = Math.min(timeOf(smoke.endTime) + (end - start) / SMOKES_PER_SOAK, end);
  return now < until ? { state: 'soaking', until } : { state: 'soaking', begin: 'smoke' };
}

const timeOf = (time: Date | undefined) => time?.getTime() ?? 0;
