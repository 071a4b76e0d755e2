import { counter, histogram } from '#telemetry/metrics';
import { JOB_KINDS, type JobEntity } from './job.entity.js';

/** Anybody can make up tags, and each set of tags is a time series, so their number is limited. */
const MOST_SETS = 100;

/** Returns a function from tags to a label. Past the limit, any new set is "(other)". */
export function tagsLabeller(): (tags: string[]) => string {
  const seen = new Set(['']);
  return (tags) => {
    const label = [...new Set(tags)].sort().join(',');
    if (seen.size < MOST_SETS) seen.add(label);
    return seen.has(label) ? label : '(other)';
  };
}

const waited = histogram(
  'queue_wait_seconds',
  'How long a job was queued before an attempt began.',
  ['tags', 'kind'],
  [0.1, 1, 5, 15, 60, 300, 900, 3600, 14_400],
);
const lost = counter('lost_attempts_total', 'Attempts whose runner lost them.', ['kind']);
const labelOf = tagsLabeller();

// Each series starts at zero, because Prometheus sees no increase in one that starts at one.
for (const kind of JOB_KINDS) {
  waited.zero({ tags: '', kind });
  lost.inc({ kind }, 0);
}

export function countStart({ spec, kind, queueTime }: JobEntity): void {
  const tags = labelOf(spec.tags.map(({ name }) => name));
  waited.observe({ tags, kind }, Math.max(0, Date.now() - queueTime.getTime()) / 1000);
}

export function countLoss({ kind }: JobEntity): void {
  lost.inc({ kind });
}
