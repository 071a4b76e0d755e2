import { startRunner } from '../../../dist/apps/runner/src/main.js';
import { startTelemetry } from '../../../dist/libs/telemetry/src/index.js';

// A runner in a process of its own, so that a test can clear its environment and kill it.

const flush = await startTelemetry('runner');
try {
  const runner = await startRunner(JSON.parse(process.argv[2]));
  process.on('SIGTERM', () => runner.stop().then(flush));
  console.log('started');
  await Promise.race([runner.failed, new Promise((end) => process.on('beforeExit', end))]);
} catch (error) {
  console.log(`${error.name}: ${error.message}`);
  process.exitCode = 1;
}
