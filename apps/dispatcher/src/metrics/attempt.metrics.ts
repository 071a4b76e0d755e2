import { counter, histogram } from '#telemetry/metrics';
import { JOB_KINDS, type JobRow } from '../jobs/job.entity.js';
import { tagsLabeller } from './tags.label.js';

const waited = histogram(
  'queue_wait_seconds',
  'How long a job was queued before an attempt began.',
  ['tags', 'kind'],
  [0.1, 1, 5, 15, 60, 300, 900, 3600, 14_400],
);
const lost = counter('lost_attempts_total', 'Attempts whose runner lost them.', ['kind']);
const labelOf = tagsLabeller();

// Prometheus sees no increase in a series that begins at one.
for (const kind of JOB_KINDS) {
  waited.zero({ tags: '', kind });
  lost.inc({ kind }, 0);
}

export function countStart({ spec, kind, queueTime }: JobRow): void {
  const tags = labelOf(spec.tags.map(({ name }) => name));
  waited.observe({ tags, kind }, Math.max(0, Date.now() - queueTime.getTime()) / 1000);
}

export function countLoss({ kind }: JobRow): void {
  lost.inc({ kind });
}
