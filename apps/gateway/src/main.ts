import { type RunningService, startService } from '#service';
import { AdministrationModule } from './administration/administration.module.js';
import { AuditModule } from './audit/audit.module.js';
import { IngressModule } from './ingress/ingress.module.js';
import { InvitationEntity } from './invitations/invitation.entity.js';
import { InvitationsModule } from './invitations/invitations.module.js';
import { KeyEntity } from './keys/key.entity.js';
import { KeysModule } from './keys/keys.module.js';
import { DeviceLoginEntity, LoginEntity, LoginLinkEntity } from './logins/login.entity.js';
import { LoginsModule } from './logins/logins.module.js';
import { MembersModule } from './members/members.module.js';
import { MembershipEntity } from './members/membership.entity.js';
import { migrations } from './migrations.js';
import { OperationsModule } from './operations/operations.module.js';
import { PasskeyEntity } from './passkeys/passkey.entity.js';
import { PasskeysModule } from './passkeys/passkeys.module.js';
import { PersonEntity } from './people/person.entity.js';
import { GatewaySettings } from './settings.js';
import { SsoModule } from './sso/sso.module.js';
import { TelegramModule } from './telegram/telegram.module.js';
import { ToolsModule } from './tools/tools.module.js';
import { WebhookEntity } from './webhooks/webhook.entity.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

export { migrations };

export async function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  const bot = env.YARDMASTER_TELEGRAM_TOKEN ? await import('./telegram/bot.module.js') : undefined;
  return startService(
    {
      name: 'gateway',
      settings: GatewaySettings,
      modules: [
        AdministrationModule,
        AuditModule,
        IngressModule,
        InvitationsModule,
        KeysModule,
        LoginsModule,
        MembersModule,
        OperationsModule,
        PasskeysModule,
        SsoModule,
        TelegramModule,
        ToolsModule,
        WebhooksModule,
        ...(bot ? [bot.BotModule] : []),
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
