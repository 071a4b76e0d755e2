import {
  ForgeServiceDefinition,
  type GetForgeSettingsRequest,
  type GetGitCredentialRequest,
  type GetWebhookSecretRequest,
  type ReceiveWebhookRequest,
  type RenewWebhookSecretRequest,
  type UpdateForgeSettingsRequest,
} from '#contracts/release/v1/forge';
import { formatIdentity } from '#git';
import type { Caller } from '#identity';
import { type Access, Allow, type Handlers, Serves, servicesOnly } from '#service';
import { refuseForgeError } from '../forges/forge-error.js';
import { type Forge, isHosted } from '../forges/forge.js';
import { CommittersService } from '../repositories/committers.service.js';
import { ForgesService } from '../repositories/forges.service.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import { ForgeSettingsService, messageOf } from './forge-settings.service.js';
import { WebhooksService } from './webhooks.service.js';

const owners: Access = { person: 'owner', key: 'owner' };

/** With no user name and no backslash, in which git and Node could find different hosts. */
const PLAIN_HTTP_URL = /^https?:\/\/[^/\\@?#\s]+\/[^\\\s]*$/i;

@Serves(ForgeServiceDefinition)
export class ForgeController implements Handlers<ForgeServiceDefinition> {
  constructor(
    private readonly settings: ForgeSettingsService,
    private readonly forges: ForgesService,
    private readonly webhooks: WebhooksService,
    private readonly committers: CommittersService,
  ) {}

  @Allow({ person: 'member', key: 'member' })
  async getForgeSettings({ project }: GetForgeSettingsRequest) {
    return this.settingsOf(await this.settings.find(project));
  }

  @Allow(owners)
  updateForgeSettings(request: UpdateForgeSettingsRequest, caller: Caller) {
    return this.settings.update(request, caller).then(this.settingsOf, refuseForgeError);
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
  async getGitCredential({ project, submoduleUrl }: GetGitCredentialRequest) {
    const row = await this.settings.find(project);
    try {
      const forge = this.forges.of(row);
      const { url, authorization = '' } = await (submoduleUrl === undefined
        ? forge.gitAccess()
        : submoduleAccess(forge, submoduleUrl));
      return { url, authorization };
    } catch (error) {
      return refuseForgeError(error);
    }
  }

  private readonly settingsOf = async (row: RepositoryEntity) => ({
    ...messageOf(row),
    effectiveCommitAuthor: formatIdentity(await this.committers.identityOf(row)),
  });

  private readonly secretOf = (row: RepositoryEntity) => ({
    secret: this.forges.webhookSecretOf(row),
  });
}

/** The URL comes from the repository, so it gets the credential only if it is on the forge itself. */
async function submoduleAccess(forge: Forge, url: string) {
  const origin = PLAIN_HTTP_URL.test(url) && URL.parse(url)?.origin;
  const onForge = origin && origin === URL.parse(forge.settings.url)?.origin && isHosted(forge);
  return { url, authorization: onForge ? await forge.submoduleAuthorization(url) : undefined };
}
