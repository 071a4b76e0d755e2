import * as api from '#contracts/gateway/v1/door';
import { isLoopback } from '#rpc';
import { Allow, type Handlers, Serves } from '#service';
import { dialAddress, isWildcard } from '../setting-formats.js';
import { GatewaySettings } from '../settings.js';
import { webhookPath } from './forge-webhook-route.js';

@Serves(api.DoorServiceDefinition)
export class IngressController implements Handlers<api.DoorServiceDefinition> {
  constructor(private readonly settings: GatewaySettings) {}

  @Allow({ person: true, key: true })
  getGrpcAddress(): api.GrpcAddress {
    const { GRPC_LISTEN: own, PUBLIC_GRPC_ADDRESS: named, certificate, publicUrl } = this.settings;
    const usePublicHost = isWildcard(own.host) || (certificate && !isLoopback(own.host));
    const host = usePublicHost ? publicUrl.hostname.replace(/[[\]]/g, '') : own.host;
    const external = named ?? { host, port: own.port };
    const local = isLoopback(external.host);
    // An address that the operator sets is assumed to be that of a proxy with TLS.
    const insecure = !local && !named && !certificate;
    return { address: dialAddress(external), local, insecure };
  }

  @Allow({ person: 'owner', key: 'owner' })
  getWebhookAddress({ project }: api.GetWebhookAddressRequest) {
    return { url: this.settings.publicUrl.origin + webhookPath(project) };
  }
}
