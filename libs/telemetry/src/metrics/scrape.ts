import { collectDefaultMetrics } from 'prom-client';
import { takeReadings } from './readings.js';
import { registry } from './registry.js';

let watchingProcess = false;
let underWay: Promise<string> | undefined;

/** The process's metrics in Prometheus's text format. Scrapes that overlap share one answer. */
export async function scrape(): Promise<{ contentType: string; body: string }> {
  // Watching the event loop costs a timer, which a process that nobody scrapes is spared.
  if (!watchingProcess) watchProcess();
  underWay ??= takeReadings()
    .then(() => registry.metrics())
    .finally(() => (underWay = undefined));
  return { contentType: registry.contentType, body: await underWay };
}

function watchProcess(): void {
  watchingProcess = true;
  collectDefaultMetrics({ register: registry });
  // These gauges are named like counters, and only sum up others.
  for (const kind of ['handles', 'requests', 'resources']) {
    registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  }
}
