import {
  ForgeServiceDefinition,
  type GetForgeSettingsRequest,
  type GetGitCredentialRequest,
  type GetWebhookSecretRequest,
  type ReceiveWebhookRequest,
  type RenewWebhookSecretRequest,
  type UpdateForgeSettingsRequest,
} from '#contracts/release/v1/forge';
import type { Caller } from '#identity';
import { type Access, Allow, type Handlers, Serves, servicesOnly } from '#service';
import { Forges } from '../forges/forges.js';
import { ForgeSettingsService, messageOf } from './forge-settings.service.js';
import { refuseForgeError } from './forge.trial.js';
import type { RepositoryRow } from './repository.entity.js';
import { Webhooks } from './webhooks.js';

const owners: Access = { person: 'owner', key: 'owner' };

@Serves(ForgeServiceDefinition)
export class ForgeController implements Handlers<ForgeServiceDefinition> {
  constructor(
    private readonly settings: ForgeSettingsService,
    private readonly forges: Forges,
    private readonly webhooks: Webhooks,
  ) {}

  @Allow({ person: 'member', key: 'member' })
  async getForgeSettings({ project }: GetForgeSettingsRequest) {
    return messageOf(await this.settings.find(project));
  }

  @Allow(owners)
  updateForgeSettings(request: UpdateForgeSettingsRequest, caller: Caller) {
    return this.settings.update(request, caller).then(messageOf, refuseForgeError);
  }

  @Allow(owners)
  getWebhookSecret({ project }: GetWebhookSecretRequest) {
    return this.settings.find(project).then(this.secretOf).catch(refuseForgeError);
  }

  @Allow(owners)
  renewWebhookSecret({ project }: RenewWebhookSecretRequest) {
    return this.settings.renewWebhookSecret(project).then(this.secretOf);
  }

  @Allow(servicesOnly)
  receiveWebhook(request: ReceiveWebhookRequest) {
    return this.webhooks.receive(request).catch(refuseForgeError);
  }

  @Allow({ runner: true })
  async getGitCredential({ project }: GetGitCredentialRequest) {
    const row = await this.settings.find(project);
    try {
      const { url, authorization = '' } = await this.forges.of(row).gitAccess();
      return { url, authorization };
    } catch (error) {
      return refuseForgeError(error);
    }
  }

  private readonly secretOf = (row: RepositoryRow) => ({
    secret: this.forges.webhookSecretOf(row),
  });
}
