import type { Signer } from '#identity';
import { type Client, Connection, type MutualTls, type ServiceDefinition } from '#rpc';
import { SERVICE_NAMES, type Settings } from './settings.js';

/** Clients of the other services, which call in this service's own name. */
export class Peers {
  private readonly connections = new Map<string | undefined, Connection>();

  /** Nothing is dialled before its first call. */
  constructor(settings: Settings, signer: Signer, tls?: MutualTls) {
    const token = () => signer.sign({ kind: 'service', name: settings.service });
    const { silenceMs } = settings;
    for (const name of SERVICE_NAMES) {
      const options = { peer: `The ${name} service`, token, silenceMs, internal: { tls } };
      this.connections.set(name, new Connection(settings.addressOf(name), options));
    }
  }

  client<D extends ServiceDefinition>(definition: D): Client<D> {
    const connection = this.connections.get(definition.fullName.split('.')[1]);
    if (!connection) throw new Error(`No service serves ${definition.fullName}.`);
    return connection.client(definition);
  }

  close(): void {
    for (const connection of this.connections.values()) connection.close();
  }
}
