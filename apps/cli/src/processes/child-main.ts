/** The program of each Node process under `up`. Its arguments name the services, or `runner`. */
import { once } from 'node:events';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { createLogger } from '#telemetry';
import { sentenceOf } from '../terminal/output.js';
import type { ChildReport } from './child.js';
import { host, type Hosted } from './host.js';
import { monitorAddress } from './monitor.js';
import { loadServices } from './services.js';

const names = process.argv.slice(2);
const name = names.length > 1 ? 'services' : (names[0] ?? '');
const logger = createLogger(name);

function tell(report: ChildReport): Promise<unknown> {
  return new Promise((resolve) => process.send?.(report, resolve));
}

function report(err: unknown): Promise<unknown> {
  logger.error({ err }, 'The process cannot go on');
  return tell({ problem: sentenceOf(err) });
}

// Settings arrive by IPC, so that no other process can read or inherit them.
const settings = once(process, 'message').then(([message]) => message as never);

async function start(): Promise<Hosted> {
  if (name === 'runner') {
    const { startRunner } = await import('../../../runner/src/main.js');
    return startRunner(await settings);
  }
  const startServices = await loadServices(names as ServiceName[]);
  return startServices({ ...process.env, ...((await settings) as NodeJS.ProcessEnv) });
}

/**
 * With `--split`, each service adds its index to the monitor port. The runner opens none, because
 * the services report its metrics.
 */
function monitor() {
  if (name === 'runner') return undefined;
  const address = monitorAddress();
  const offset = SERVICE_NAMES.indexOf(names[0] as ServiceName);
  return address && { ...address, port: address.port + offset };
}

process.on('uncaughtException', (error) => void report(error).then(() => process.exit(1)));
// The supervisor has been killed.
process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'));

await host(
  name,
  async () => {
    const hosted = await start();
    await tell({ ready: true });
    return hosted;
  },
  { report, monitor },
);
