import { ProjectData, type RunningService, startService } from '#service';
import { AuditController } from './audit/audit.controller.js';
import { AuditTrail } from './audit/audit.trail.js';
import { Targets } from './audit/entry.target.js';
import { EntryWriter } from './audit/entry.writer.js';
import { Authenticator } from './authentication/authenticator.js';
import { Revocations } from './authentication/revocations.js';
import { StreamGuard } from './authentication/stream.guard.js';
import { Door } from './door/door.js';
import { DoorController } from './door/door.controller.js';
import { DoorSettings } from './door/door.settings.js';
import { Forwarder } from './door/forwarder.js';
import { Health } from './door/health.js';
import { LeaseTicker } from './door/lease.ticker.js';
import { StandardServices } from './door/standard.services.js';
import { InvitationController } from './invitations/invitation.controller.js';
import { InvitationRow } from './invitations/invitation.entity.js';
import { InvitationService } from './invitations/invitation.service.js';
import { KeyController } from './keys/key.controller.js';
import { KeyRow } from './keys/key.entity.js';
import { DeviceLoginController } from './logins/device-login.controller.js';
import { Links } from './logins/links.js';
import { LoginController } from './logins/login.controller.js';
import { DeviceLoginRow, LoginLinkRow, LoginRow } from './logins/login.entity.js';
import { Logins } from './logins/logins.js';
import { MemberController } from './members/member.controller.js';
import { MembershipRow } from './members/membership.entity.js';
import { ProjectConsumer } from './members/project.consumer.js';
import { Projects } from './members/projects.js';
import { migrations } from './migrations.js';
import { GatewayData } from './project-data.js';
import { Expiries } from './operations/expiries.js';
import { KeyCheck } from './operations/key.check.js';
import { SetAsideController } from './operations/set-aside.controller.js';
import { PasskeyController } from './passkeys/passkey.controller.js';
import { PasskeyRow } from './passkeys/passkey.entity.js';
import { RelyingParty } from './passkeys/relying-party.js';
import { Delegation } from './people/delegation.js';
import { PersonController } from './people/person.controller.js';
import { PersonRow } from './people/person.entity.js';
import { Standing } from './people/standing.js';
import { Admission } from './rate-limits/admission.js';
import { GatewaySettings } from './settings.js';
import { Accounts } from './sso/accounts.js';
import { IdentityProvider } from './sso/identity-provider.js';
import { AccountController, SignOnController } from './sso/sign-on.controller.js';
import { SignOnSettings } from './sso/sign-on.settings.js';
import { Tickets } from './sso/tickets.js';
import { ChatLinks } from './telegram/chat.links.js';
import { TelegramController } from './telegram/telegram.controller.js';
import { TelegramSettings } from './telegram/telegram.settings.js';
import { ToolController } from './tools/tool.controller.js';
import { Deliveries } from './webhooks/deliveries.js';
import { Follower } from './webhooks/follower.js';
import { Signing } from './webhooks/signing.js';
import { WebhookController } from './webhooks/webhook.controller.js';
import { WebhookRow } from './webhooks/webhook.entity.js';
import { WebhookSupervisor } from './webhooks/webhook.supervisor.js';
import { Webhooks } from './webhooks/webhooks.js';

export { migrations };

export async function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  const bot = env.YARDMASTER_TELEGRAM_TOKEN ? await import('./telegram/bot.parts.js') : undefined;
  return startService(
    {
      name: 'gateway',
      settings: GatewaySettings,
      controllers: [
        DoorController,
        LoginController,
        DeviceLoginController,
        SignOnController,
        AccountController,
        PasskeyController,
        PersonController,
        MemberController,
        InvitationController,
        KeyController,
        ToolController,
        AuditController,
        SetAsideController,
        ProjectConsumer,
        WebhookController,
        TelegramController,
        ...(bot?.controllers ?? []),
      ],
      providers: [
        { provide: ProjectData, useClass: GatewayData },
        Door,
        DoorSettings,
        Forwarder,
        Health,
        StandardServices,
        LeaseTicker,
        Admission,
        Authenticator,
        Revocations,
        StreamGuard,
        Logins,
        Links,
        InvitationService,
        RelyingParty,
        Standing,
        Delegation,
        Accounts,
        Tickets,
        IdentityProvider,
        SignOnSettings,
        Projects,
        AuditTrail,
        EntryWriter,
        Targets,
        Expiries,
        KeyCheck,
        Webhooks,
        WebhookSupervisor,
        Follower,
        Deliveries,
        Signing,
        ChatLinks,
        TelegramSettings,
        ...(bot?.providers ?? []),
      ],
      entities: [
        WebhookRow,
        PersonRow,
        LoginRow,
        LoginLinkRow,
        DeviceLoginRow,
        MembershipRow,
        InvitationRow,
        KeyRow,
        PasskeyRow,
      ],
      migrations,
    },
    env,
  );
}
