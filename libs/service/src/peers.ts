import type { Signer } from '#identity';
import { type Client, Connection, type ServiceDefinition } from '#rpc';
import type { ServiceName, Settings } from './settings.js';

/** Clients of the other services, which call in this service's own name. */
export class Peers {
  private readonly connections = new Map<ServiceName, Connection>();

  constructor(
    private readonly settings: Settings,
    private readonly signer: Signer,
  ) {}

  client<D extends ServiceDefinition>(definition: D): Client<D> {
    const owner = definition.fullName.split('.')[1] as ServiceName;
    const connection =
      this.connections.get(owner) ??
      new Connection(this.settings.addressOf(owner), {
        peer: `The ${owner} service`,
        token: () => this.signer.sign({ kind: 'service', name: this.settings.service }),
      });
    this.connections.set(owner, connection);
    return connection.client(definition);
  }

  close(): void {
    for (const connection of this.connections.values()) connection.close();
  }
}
