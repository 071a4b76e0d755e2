import { Module } from '@nestjs/common';
import { LoginsModule } from '../logins/logins.module.js';
import { PasskeysModule } from '../passkeys/passkeys.module.js';
import { PeopleModule } from '../people/people.module.js';
import { AccountService } from './account.service.js';
import { IdentityProvider } from './identity-provider.service.js';
import { AccountController, SignOnController } from './sign-on.controller.js';
import { TicketService } from './ticket.service.js';

@Module({
  imports: [LoginsModule, PasskeysModule, PeopleModule],
  controllers: [SignOnController, AccountController],
  providers: [AccountService, IdentityProvider, TicketService],
})
export class SsoModule {}
