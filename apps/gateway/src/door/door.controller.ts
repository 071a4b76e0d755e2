import {
  DoorServiceDefinition,
  type GetWebhookAddressRequest,
  type GrpcAddress,
} from '#contracts/gateway/v1/door';
import { Allow, type Handlers, Serves } from '#service';
import { DoorSettings } from './door.settings.js';
import { webhookPath } from './webhook.route.js';

@Serves(DoorServiceDefinition)
export class DoorController implements Handlers<DoorServiceDefinition> {
  constructor(private readonly settings: DoorSettings) {}

  @Allow({ person: true, key: true })
  getGrpcAddress(): Promise<GrpcAddress> {
    return Promise.resolve(this.settings.publicGrpc);
  }

  @Allow({ person: 'owner', key: 'owner' })
  getWebhookAddress({ project }: GetWebhookAddressRequest) {
    return Promise.resolve({ url: this.settings.publicUrl.origin + webhookPath(project) });
  }
}
