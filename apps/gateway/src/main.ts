import { ProjectData, type RunningService, startService } from '#service';
import { PersonController } from './administration/person.controller.js';
import { AuditTrail } from './audit/audit-trail.service.js';
import { AuditController } from './audit/audit.controller.js';
import { EntryWriter } from './audit/entry-writer.service.js';
import { TargetService } from './audit/target.service.js';
import { Authenticator } from './authentication/authenticator.service.js';
import { StreamAccessService } from './authentication/stream-access.service.js';
import { Forwarder } from './ingress/forwarder.service.js';
import { HealthService } from './ingress/health.service.js';
import { IngressController } from './ingress/ingress.controller.js';
import { IngressService } from './ingress/ingress.service.js';
import { LeaseTicker } from './ingress/lease-ticker.service.js';
import { StandardGrpcService } from './ingress/standard-grpc.service.js';
import { InvitationController } from './invitations/invitation.controller.js';
import { InvitationEntity } from './invitations/invitation.entity.js';
import { InvitationService } from './invitations/invitation.service.js';
import { KeyController } from './keys/key.controller.js';
import { KeyEntity } from './keys/key.entity.js';
import { DeviceLoginController } from './logins/device-login.controller.js';
import { LoginLinkService } from './logins/login-link.service.js';
import { LoginController } from './logins/login.controller.js';
import { DeviceLoginEntity, LoginEntity, LoginLinkEntity } from './logins/login.entity.js';
import { LoginService } from './logins/login.service.js';
import { MemberController } from './members/member.controller.js';
import { MembershipEntity } from './members/membership.entity.js';
import { ProjectConsumer } from './members/project.consumer.js';
import { ProjectService } from './members/project.service.js';
import { migrations } from './migrations.js';
import { DeadLetterController } from './operations/dead-letter.controller.js';
import { ExpiryService } from './operations/expiry.service.js';
import { KeyCheckService } from './operations/key-check.service.js';
import { ProjectDataService } from './operations/project-data.service.js';
import { PasskeyController } from './passkeys/passkey.controller.js';
import { PasskeyEntity } from './passkeys/passkey.entity.js';
import { RelyingParty } from './passkeys/relying-party.service.js';
import { AccessChangeService } from './people/access-change.service.js';
import { DelegationService } from './people/delegation.service.js';
import { PersonEntity } from './people/person.entity.js';
import { RevocationService } from './people/revocation.service.js';
import { AdmissionService } from './rate-limits/admission.service.js';
import { GatewaySettings } from './settings.js';
import { AccountService } from './sso/account.service.js';
import { IdentityProvider } from './sso/identity-provider.service.js';
import { AccountController, SignOnController } from './sso/sign-on.controller.js';
import { TicketService } from './sso/ticket.service.js';
import { ChatLinkService } from './telegram/chat-link.service.js';
import { TelegramController } from './telegram/telegram.controller.js';
import { ToolController } from './tools/tool.controller.js';
import { DeliveryService } from './webhooks/delivery.service.js';
import { SigningService } from './webhooks/signing.service.js';
import { WebhookSupervisor } from './webhooks/webhook-supervisor.service.js';
import { WebhookWorker } from './webhooks/webhook-worker.service.js';
import { WebhookController } from './webhooks/webhook.controller.js';
import { WebhookEntity } from './webhooks/webhook.entity.js';
import { WebhookService } from './webhooks/webhook.service.js';

export { migrations };

export async function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  const bot = env.YARDMASTER_TELEGRAM_TOKEN ? await import('./telegram/bot.module.js') : undefined;
  return startService(
    {
      name: 'gateway',
      settings: GatewaySettings,
      controllers: [
        IngressController,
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
        DeadLetterController,
        ProjectConsumer,
        WebhookController,
        TelegramController,
        ...(bot?.controllers ?? []),
      ],
      providers: [
        { provide: ProjectData, useClass: ProjectDataService },
        IngressService,
        IngressSettings,
        Forwarder,
        HealthService,
        StandardGrpcService,
        LeaseTicker,
        AdmissionService,
        Authenticator,
        RevocationService,
        StreamAccessService,
        LoginService,
        LoginLinkService,
        InvitationService,
        RelyingParty,
        AccessChangeService,
        DelegationService,
        AccountService,
        TicketService,
        IdentityProvider,
        SignOnSettings,
        ProjectService,
        AuditTrail,
        EntryWriter,
        TargetService,
        ExpiryService,
        KeyCheckService,
        WebhookService,
        WebhookSupervisor,
        WebhookWorker,
        DeliveryService,
        SigningService,
        ChatLinkService,
        TelegramSettings,
        ...(bot?.providers ?? []),
      ],
      entities: [
        WebhookEntity,
        PersonEntity,
        LoginEntity,
        LoginLinkEntity,
        DeviceLoginEntity,
        MembershipEntity,
        InvitationEntity,
        KeyEntity,
        PasskeyEntity,
      ],
      migrations,
    },
    env,
  );
}
