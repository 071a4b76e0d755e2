// This is separate from #telemetry, so that the CLI and an unmonitored runner do not load
// prom-client.
export { Readings, type Sample } from './readings.js';
export { counter, gauge, histogram } from './registry.js';
export { scrape } from './scrape.js';
