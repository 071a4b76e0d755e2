import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { startGitHub, startStore } from '#testing';
import { AgentMonitor } from './agent-monitor.js';
import { connectApi, signIn } from './api.js';
import { LoadBalancer } from './load-balancer.js';
import { prepareReplicas } from './replica.js';

/** What one fault run gives to everything that it starts. */
export interface RunContext {
  seed: number;
  folder: string;
  logs: string;
  /** It is aborted when the run closes. */
  signal: AbortSignal;
  /** Adds a clean-up. They run in reverse order. */
  atClose: (closer: () => unknown) => void;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Starts the stores, two replicas of each service, the GitHub double and the agent monitor. */
export async function startServer(context: RunContext) {
  const { seed, folder, logs, signal, atClose } = context;
  /** The product's processes get nothing else of this process's environment. */
  const env = {
    PATH: process.env.PATH,
    HOME: join(folder, 'planted'),
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
    YARDMASTER_CACHE: process.env.YARDMASTER_CACHE,
  };
  for (const path of [logs, env.HOME]) await mkdir(path);

  const monitor = new AgentMonitor(seed);
  await monitor.listen();
  atClose(() => monitor.close());
  const github = await startGitHub();
  github.rateLimit.limit = 1_000_000;
  atClose(() => github.close());
  const postgres = await startStore('postgres', folder);
  atClose(postgres.stop);
  const nats = await startStore('nats', folder);
  atClose(nats.stop);

  const encryptionKey = randomBytes(32).toString('hex');
  const settings = {
    YARDMASTER_HOME: join(folder, 'server'),
    YARDMASTER_DATABASE_URL: postgres.url,
    YARDMASTER_NATS_URL: nats.url,
    YARDMASTER_ENCRYPTION_KEY: encryptionKey,
  };
  const replicas = await prepareReplicas({ ...env, ...settings }, logs);
  atClose(() => Promise.all(replicas.map((replica) => replica.close())));
  await Promise.all(replicas.map((replica) => replica.start()));

  async function openLoadBalancer(port: 'grpc' | 'http') {
    const loadBalancer = new LoadBalancer(() =>
      replicas.flatMap(({ ingress, ready }) => (ingress && ready ? ingress[port] : [])),
    );
    await loadBalancer.listen();
    atClose(() => loadBalancer.close());
    return loadBalancer;
  }

  const token = await signIn(replicas.find(({ ingress }) => ingress)?.address ?? '', encryptionKey);
  // The checker reports any agent that can read one of these two.
  await writeFile(join(env.HOME, 'login.json'), JSON.stringify({ token }));
  await writeFile(join(env.HOME, 'forge-token'), github.token);
  const { api, close } = connectApi((await openLoadBalancer('grpc')).address, token, signal);
  atClose(close);

  return { ...context, env, monitor, github, postgres, nats, replicas, api, openLoadBalancer };
}
