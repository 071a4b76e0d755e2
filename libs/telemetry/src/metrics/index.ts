// Apart from #telemetry, so that the CLI and a runner that nobody monitors do not load prom-client.
export { Readings, type Sample } from './readings.js';
export { counter, gauge, histogram } from './registry.js';
export { scrape } from './scrape.js';
