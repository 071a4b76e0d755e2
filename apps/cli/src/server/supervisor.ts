import { join } from 'node:path';
import { SERVICE_NAMES } from '#installation';
import { isSecret } from '#settings';
import { inHome } from '../home/files.js';
import { identify, type ProcessIdentity } from '../home/process-identity.js';
import type { Secrets } from '../home/secrets.js';
import { type State, stateFile } from '../home/state.js';
import { formatAddress, reachable } from '../input/address.js';
import { launchChild } from '../processes/child.js';
import { LogFile } from '../processes/log-file.js';
import { loadSettingsSchema } from '../processes/services.js';
import { describeExit, Supervised } from '../processes/supervised.js';
import { remark, sentenceOf } from '../terminal/output.js';
import type { Addresses } from './addresses.js';
import { requireReachable, type Store, STORES } from './stores.js';

/** The secrets of commands and of agents, which no service's schema declares. */
const CLIENT_SECRETS = ['YARDMASTER_TOKEN', 'YARDMASTER_ENROLMENT_TOKEN', 'YARDMASTER_MCP_TOKEN'];

const schemas = await Promise.all(SERVICE_NAMES.map(loadSettingsSchema));

/** Services get their secrets in a message. The runner, and what either starts, must not see them. */
const isWithheld = (variable: string) =>
  CLIENT_SECRETS.includes(variable) || schemas.some((schema) => isSecret(schema, variable));

/** What one start of a child needs. */
interface Launch {
  settings: Promise<object>;
  /** Called when the child is ready or has failed. */
  cleanUp?: () => Promise<unknown>;
}

/** The processes of one `up`. All are launched at once, and each waits only for what it needs. */
export class Supervisor {
  readonly url: string;
  readonly grpc: string;
  readonly gateway: string;
  private readonly identity = identify(process.pid) as ProcessIdentity;
  private phase: State['phase'] = 'starting';
  /** The tiers are listed in the order in which they stop. */
  private readonly tiers: Record<'runner' | 'services' | 'stores', Supervised[]> = {
    runner: [],
    services: [],
    stores: [],
  };

  constructor(
    private readonly addresses: Addresses,
    private readonly secrets: Secrets,
  ) {
    const scheme = process.env.YARDMASTER_TLS_CERT ? 'https' : 'http';
    const web = `${scheme}://${formatAddress(reachable(addresses.web))}`;
    this.url = process.env.YARDMASTER_PUBLIC_URL?.replace(/\/$/, '') || web;
    this.grpc = formatAddress(reachable(addresses.grpc));
    this.gateway = formatAddress(addresses.gateway);
    stateFile.write(this.state);
  }

  async startServices({ split = false }): Promise<void> {
    const settings = this.serviceSettings();
    const groups = split ? SERVICE_NAMES.map((name) => [name]) : [[...SERVICE_NAMES]];
    const title = (names: string[]) => (split ? `the ${names[0]} service` : 'the services');
    this.tiers.services = groups.map((names) =>
      this.child(title(names), names, () => ({ settings })),
    );
    await Promise.all(this.tiers.services.map(({ started }) => started));
  }

  startRunner(prepare: () => Launch): Promise<void> {
    const runner = this.child('the runner', ['runner'], prepare);
    this.tiers.runner = [runner];
    return runner.started;
  }

  markRunning(): void {
    this.phase = 'running';
    this.record();
  }

  async stop(): Promise<void> {
    this.phase = 'stopping';
    this.record();
    for (const tier of Object.values(this.tiers)) await Promise.all(tier.map((one) => one.stop()));
  }

  private async serviceSettings(): Promise<NodeJS.ProcessEnv> {
    const { addresses } = this;
    const settings: NodeJS.ProcessEnv = {
      ...process.env,
      YARDMASTER_ENCRYPTION_KEY: this.secrets.encryptionKey,
      YARDMASTER_HTTP_LISTEN: formatAddress(addresses.web),
      YARDMASTER_GRPC_LISTEN: formatAddress(addresses.grpc),
      YARDMASTER_PUBLIC_URL: this.url,
    };
    for (const name of SERVICE_NAMES) {
      const prefix = `YARDMASTER_${name.toUpperCase()}`;
      settings[`${prefix}_ADDRESS`] = settings[`${prefix}_LISTEN`] = formatAddress(addresses[name]);
    }
    await Promise.all(
      STORES.map(async (store) => (settings[store.variable] = await this.startStore(store))),
    );
    return settings;
  }

  /** Returns the store's URL. */
  private async startStore(store: Store): Promise<string> {
    const { name, title, variable } = store;
    const configured = process.env[variable];
    if (configured) return requireReachable(store, configured).then(() => configured);

    const folder = inHome(name);
    const server = await store.prepare({
      folder,
      port: this.addresses[name].port,
      password: this.secrets[store.password],
      progress: remark,
    });
    if (this.phase === 'stopping') throw new Error(`${title} is no longer wanted.`);
    const launch = async () => {
      const running = await server.start();
      const exited = running.exited.then((exit) => new Error(describeExit(exit)));
      return { ...running, ready: Promise.resolve(), exited };
    };
    const log = join(folder, `${name}.log`);
    const supervised = new Supervised({ title, names: [name], log, launch }, this.observer);
    this.tiers.stores.push(supervised);
    await supervised.started;
    return server.url;
  }

  private child(title: string, names: string[], prepare: () => Launch): Supervised {
    const log = new LogFile(inHome('logs', `${names.length > 1 ? 'services' : names[0]}.log`));
    const variables = Object.entries(process.env).filter(([name]) => !isWithheld(name));
    const launch = () => {
      const { settings, cleanUp } = prepare();
      const child = launchChild({ names, env: Object.fromEntries(variables), log, settings });
      return { ...child, ready: child.ready.finally(cleanUp) };
    };
    return new Supervised({ title, names, log: log.path, launch }, this.observer);
  }

  private readonly observer = { changed: () => this.record(), say: remark };

  private get state(): State {
    const { identity: supervisor, phase, url, grpc, gateway } = this;
    const { runner, services, stores } = this.tiers;
    const processes = [...services, ...runner, ...stores].map(({ state }) => state);
    return { supervisor, phase, url, grpc, gateway, processes };
  }

  private record(): void {
    try {
      stateFile.write(this.state);
    } catch (error) {
      remark(sentenceOf(error));
    }
  }
}
