import {
  DoorServiceDefinition,
  type GetWebhookAddressRequest,
  type GrpcAddress,
} from '#contracts/gateway/v1/door';
import { Allow, type Handlers, Serves } from '#service';
import { IngressSettings } from '../settings/ingress-settings.service.js';
import { webhookPath } from './forge-webhook-route.js';

@Serves(DoorServiceDefinition)
export class IngressController implements Handlers<DoorServiceDefinition> {
  constructor(private readonly settings: IngressSettings) {}

  @Allow({ person: true, key: true })
  getGrpcAddress(): Promise<GrpcAddress> {
    return Promise.resolve(this.settings.publicGrpc);
  }

  @Allow({ person: 'owner', key: 'owner' })
  getWebhookAddress({ project }: GetWebhookAddressRequest) {
    return Promise.resolve({ url: this.settings.publicUrl.origin + webhookPath(project) });
  }
}
