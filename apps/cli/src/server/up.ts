import { configuredProxies } from '#company-proxy';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { ensureProgram } from '#embedded';
import { VERSION } from '#installation';
import { actAsOperator, client } from '../api/client.js';
import { HOME, inHome } from '../home/files.js';
import { lockHome } from '../home/lock.js';
import { ensureSecrets } from '../home/secrets.js';
import { endOrphans } from '../processes/orphans.js';
import { aborted, stopSignal } from '../processes/stop-signal.js';
import { reportRunningAgents, useGit } from '../runner/this-machine.js';
import { fail, hint, print, remark } from '../terminal/output.js';
import { properties } from '../terminal/table.js';
import { indent } from '../terminal/text.js';
import { chooseAddresses } from './addresses.js';
import { startLocalRunner } from './local-runner.js';
import { Supervisor } from './supervisor.js';

/** A start that takes this long is reported, although a large migration may need the time. */
const SLOW_START_MS = 30_000;

export interface UpOptions {
  port?: number;
  split?: boolean;
  runner: boolean;
  readable?: string[];
  unsandboxed?: boolean;
  disposable?: boolean;
}

export async function up(options: UpOptions): Promise<never> {
  actAsOperator();
  const stopped = aborted(stopSignal());
  const unlock = lockHome();
  let supervisor: Supervisor | undefined;
  try {
    // A bad address is refused here, before each child would fail on it.
    configuredProxies();
    const secrets = ensureSecrets();
    await endOrphans(hint);
    const addresses = await chooseAddresses(options.port);
    await useGit(await ensureProgram('git', { progress: remark }));
    supervisor = new Supervisor(addresses, secrets);
    await Promise.race([start(supervisor, options).then(() => stopped), stopped]);
    hint('Stopping');
    await supervisor.stop();
    await reportRunningAgents('yardmaster up');
  } catch (error) {
    await supervisor?.stop();
    fail(error);
  }
  unlock();
  // A fetch that was cut short would otherwise keep the process alive.
  process.exit();
}

async function start(
  supervisor: Supervisor,
  { split, runner, readable, unsandboxed, disposable }: UpOptions,
) {
  hint(`Starting Yardmaster ${VERSION} in ${HOME}`);
  const logs = inHome('logs');
  const slow = setTimeout(() => remark(`Still starting; the logs are in ${logs}`), SLOW_START_MS);
  const services = supervisor.startServices({ split });
  await Promise.all([
    services.then(() => hint('The services are ready')),
    runner &&
      startLocalRunner(supervisor, services, { readable, unsandboxed, disposable }).then(() =>
        hint('The runner is ready'),
      ),
  ]);
  const { url: loginLink, person } = await client(LoginServiceDefinition).createLoginLink({});
  clearTimeout(slow);
  supervisor.markRunning();

  const { url, grpc } = supervisor;
  print({ url, grpc, loginLink }, () => {
    const places = indent(properties({ Board: url, gRPC: grpc, Logs: logs }));
    return `\n${places}\n\nSign in as ${person} with this link, which works once (\`yardmaster login-link\` makes another):\n\n  ${loginLink}\n\nCtrl-C stops Yardmaster.`;
  });
}
