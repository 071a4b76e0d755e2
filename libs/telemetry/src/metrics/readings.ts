import type { Gauge } from 'prom-client';
import type { Logger } from '../logger.js';
import { gauge } from './registry.js';

/** A read must end well inside the ten seconds that Prometheus gives a scrape by default. */
const READ_TIMEOUT_MS = 3000;

/** Samples of one gauge with the same labels are added up. */
export type Sample = [gauge: Gauge, labels: Record<string, string>, value: number];

interface Source {
  service: string;
  name: string;
  logger: Logger;
  read: () => Promise<Sample[]>;
  /** While a read hangs no other begins, so that scrapes cannot use up the connection pool. */
  pending?: Promise<Sample[]>;
}

const succeeded = gauge('reading_success', 'Whether this scrape could take a reading: 1 or 0.', [
  'service',
  'reading',
]);
const sources = new Set<Source>();
const shown = new Set<Gauge>();

/** A service's gauges that are read from Postgres or NATS at each scrape. */
export class Readings {
  private readonly own: Source[] = [];

  constructor(
    private readonly service: string,
    private readonly logger: Logger,
  ) {}

  add(name: string, read: () => Promise<Sample[]>): void {
    const source = { service: this.service, name, logger: this.logger, read };
    this.own.push(source);
    sources.add(source);
  }

  close(): void {
    for (const source of this.own) sources.delete(source);
  }
}

/** Replaces the values of every gauge that is read at a scrape. A gauge whose read fails has none. */
export async function takeReadings(): Promise<void> {
  // Replicas that share a process would read the same things.
  const distinct = new Map([...sources].map((each) => [`${each.service} ${each.name}`, each]));
  const samples = (await Promise.all([...distinct.values()].map(take))).flat();
  for (const each of shown) each.reset();
  for (const [each, labels, value] of samples) {
    shown.add(each);
    each.inc(labels, value);
  }
}

async function take(source: Source): Promise<Sample[]> {
  const labels = { service: source.service, reading: source.name };
  const late = source.pending !== undefined;
  source.pending ??= source.read().finally(() => (source.pending = undefined));
  try {
    if (late) throw new Error('The last read has not ended.');
    return [...(await inTime(source.pending)), [succeeded, labels, 1]];
  } catch (err) {
    source.logger.warn({ err, reading: source.name }, 'Metrics could not be read');
    return [[succeeded, labels, 0]];
  }
}

function inTime<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('No answer came in time.')), READ_TIMEOUT_MS);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
