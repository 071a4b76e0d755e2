import type { Signer } from '#identity';
import { SERVICE_NAMES } from '#installation';
import { type Client, Connection, type ServiceDefinition } from '#rpc';
import type { Settings } from '#settings';

/** Clients of the other services, which call in this service's own name. */
export class Peers {
  private readonly connections = new Map<string | undefined, Connection>();

  /** A connection is not opened before its first call. */
  constructor(settings: Settings, signer: Signer) {
    const token = () => signer.sign({ kind: 'service', name: settings.service });
    const { SILENCE_MS: silenceMs, internalTls: tls } = settings;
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
