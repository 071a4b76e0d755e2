import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database } from '#database';
import { gauge, Readings, type Sample } from '#telemetry/metrics';
import { tagsLabeller } from '../jobs/job-metrics.js';
import { JOB_KINDS } from '../jobs/job.entity.js';
import { connectedRunners, readLoad } from '../runners/runner.js';
import { readDemand } from './demand.js';

const QUEUE_LABELS: [string, ...string[]] = ['tags', 'kind', 'waits_for'];
const queued = gauge('queue_jobs', 'Queued jobs, by the tags that they need.', QUEUE_LABELS);
const oldest = gauge('queue_oldest_seconds', 'How long the oldest has waited.', QUEUE_LABELS);
const running = gauge('running_jobs', 'Running jobs, by the tags that they need.', [
  'tags',
  'kind',
]);
const runners = gauge('runners', 'Connected runners, by their tags.', ['tags', 'state']);
const slots = gauge('slots', "Connected runners' slots.", ['tags', 'kind', 'state']);

/** Reports the queue and the runners of the whole installation, whichever replica is scraped. */
@Injectable()
export class QueueMetricsService {
  constructor(readings: Readings, database: Database) {
    readings.add('queue', () => readQueue(database.manager));
    readings.add('runners', () => readRunners(database.manager));
  }
}

async function readQueue(manager: EntityManager): Promise<Sample[]> {
  const labelOf = tagsLabeller();
  // An empty queue reports zeros, since a missing series means that the queue could not be read.
  const samples = JOB_KINDS.flatMap((kind): Sample[] => [
    [queued, { tags: '', kind, waits_for: 'runner' }, 0],
    [running, { tags: '', kind }, 0],
  ]);
  const longest = new Map<string, Sample>();
  for (const { kind, waitsFor, jobs, oldestSeconds, ...group } of await readDemand(manager)) {
    const tags = labelOf(group.tags);
    if (waitsFor === null) {
      samples.push([running, { tags, kind }, jobs]);
      continue;
    }
    const labels = { tags, kind, waits_for: waitsFor };
    const key = JSON.stringify(labels);
    samples.push([queued, labels, jobs]);
    longest.set(key, [oldest, labels, Math.max(oldestSeconds, longest.get(key)?.[2] ?? 0)]);
  }
  return [...samples, ...longest.values()];
}

async function readRunners(manager: EntityManager): Promise<Sample[]> {
  const labelOf = tagsLabeller();
  const load = await readLoad(manager);
  const drained = await manager.query<{ runner: string }[]>(
    'SELECT runner FROM standing WHERE draining',
  );
  const draining = new Set(drained.map(({ runner }) => runner));
  const samples: Sample[] = [[runners, { tags: '', state: 'ready' }, 0]];
  for (const runner of await connectedRunners(manager)) {
    const { advertisement } = runner;
    const tags = labelOf(advertisement.tags);
    const health = advertisement.unavailable ? 'unavailable' : 'ready';
    const state = draining.has(runner.id) ? 'draining' : health;
    samples.push([runners, { tags, state }, 1]);
    for (const kind of ['round', 'check', 'demo'] as const) {
      const busy = load(runner, kind);
      const free = state === 'ready' ? Math.max(0, advertisement[`${kind}Slots`] - busy) : 0;
      samples.push([slots, { tags, kind, state: 'busy' }, busy]);
      samples.push([slots, { tags, kind, state: 'free' }, free]);
    }
  }
  return samples;
}
