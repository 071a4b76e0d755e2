import * as api from '#contracts/release/v1/forge';
import { Database } from '#database';
import { formatIdentity } from '#git';
import type { Caller } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, owners, Serves, servicesOnly } from '#service';
import { refuseForgeError } from '../forges/forge-error.js';
import { type Forge, isHosted } from '../forges/forge.js';
import { CommittersService } from '../repositories/committers.service.js';
import { ForgesService } from '../repositories/forges.service.js';
import { lockAgainstRemoval } from '../repositories/project-locks.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { ForgeSettingsService, messageOf } from './forge-settings.service.js';

/** Allows no user name or backslash, with which git and Node could parse different hosts. */
const PLAIN_HTTP_URL = /^https?:\/\/[^/\\@?#\s]+\/[^\\\s]*$/i;

@Serves(api.ForgeServiceDefinition)
export class ForgeController implements Handlers<api.ForgeServiceDefinition> {
  constructor(
    private readonly settings: ForgeSettingsService,
    private readonly forges: ForgesService,
    private readonly database: Database,
    private readonly wakeups: WakeupsService,
    private readonly committers: CommittersService,
  ) {}

  @Allow({ person: 'member', key: 'member' })
  async getForgeSettings({ project }: api.GetForgeSettingsRequest) {
    return this.settingsOf(await this.settings.find(project));
  }

  @Allow(owners)
  updateForgeSettings(request: api.UpdateForgeSettingsRequest, caller: Caller) {
    return this.settings.update(request, caller).then(this.settingsOf, refuseForgeError);
  }

  @Allow(owners)
  getWebhookSecret({ project }: api.GetWebhookSecretRequest) {
    return this.settings.find(project).then(this.secretOf).catch(refuseForgeError);
  }

  @Allow(owners)
  renewWebhookSecret({ project }: api.RenewWebhookSecretRequest) {
    return this.settings.renewWebhookSecret(project).then(this.secretOf);
  }

  /** A webhook only wakes the reconciler, which asks the forge. A repeated or late one is harmless. */
  @Allow(servicesOnly)
  async receiveWebhook(request: api.ReceiveWebhookRequest) {
    const { project } = request;
    const row = await this.database.manager.findOneBy(RepositoryEntity, { project });
    const webhook = row && this.verify(row, request);
    // Anybody can call this, so the refusal does not reveal whether the project exists.
    if (!webhook) {
      const sentence =
        "This webhook is not signed with the project's secret; copy the URL and the secret from `yardmaster forge show KEY`, and send JSON.";
      throw new Refusal('UNAUTHENTICATED', 'WEBHOOK_SIGNATURE', sentence);
    }
    const wakeup = { project, commit: webhook.commit };
    await this.database.transaction(async (tx) => {
      if (await lockAgainstRemoval(tx, project)) await this.wakeups.wake(tx, wakeup);
    });
  }

  @Allow({ runner: true })
  async getGitCredential({ project, submoduleUrl }: api.GetGitCredentialRequest) {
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

  private verify(row: RepositoryEntity, { headers, body }: api.ReceiveWebhookRequest) {
    try {
      const forge = this.forges.of(row);
      if (!isHosted(forge)) return undefined;
      return forge.verifyWebhook(headers, Buffer.from(body), this.forges.webhookSecretOf(row));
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

/** The URL comes from the repository, so it gets the credential only if it is on the same forge. */
async function submoduleAccess(forge: Forge, url: string) {
  const origin = PLAIN_HTTP_URL.test(url) && URL.parse(url)?.origin;
  const onForge = origin && origin === URL.parse(forge.settings.url)?.origin && isHosted(forge);
  return { url, authorization: onForge ? await forge.submoduleAuthorization(url) : undefined };
}
