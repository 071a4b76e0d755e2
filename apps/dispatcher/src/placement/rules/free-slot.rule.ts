import { slotOf } from '../../runners/runner.js';
import { keep, queued, type Rule } from './rule.js';

const SLOTS = { round: 'roundSlots', check: 'checkSlots', demo: 'demoSlots' } as const;

/** Each kind has its own slots. A clean-up is brief and frees disk space, so it needs none. */
export const freeSlot: Rule = (job, runners, load) => {
  const kind = slotOf(job.kind);
  if (kind === 'cleanup') return runners;
  return (
    keep(runners, (runner) => load(runner, kind) < runner.advertisement[SLOTS[kind]]) ??
    queued(
      job,
      `no runner that can take it has a free ${kind} slot; the queue moves when a ${kind} ends or a runner is added`,
    )
  );
};
