import * as api from '#contracts/gateway/v1/sign_on';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Allow, type Handlers, Serves } from '#service';
import { RelyingParty } from '../passkeys/relying-party.service.js';
import { findPerson } from '../people/person-queries.js';
import { GatewaySettings } from '../settings.js';
import { AccountService } from './account.service.js';
import { TicketService } from './ticket.service.js';

@Serves(api.SignOnServiceDefinition)
export class SignOnController implements Handlers<api.SignOnServiceDefinition> {
  constructor(
    private readonly settings: GatewaySettings,
    private readonly tickets: TicketService,
    private readonly accounts: AccountService,
    private readonly relyingParty: RelyingParty,
  ) {}

  @Allow({ nobody: true, person: true })
  getSignOn() {
    const provider = this.settings.OIDC_ISSUER?.host ?? '';
    return { provider, passkeyOrigin: this.relyingParty.site?.origin ?? '' };
  }

  @Allow({ nobody: true, person: true })
  beginSignOn({ invitationCode, linkCode }: api.BeginSignOnRequest) {
    return this.tickets.issue({ invitationCode, linkCode });
  }

  @Allow({ nobody: true, person: true })
  async finishSignOn({ ticket, callback }: api.FinishSignOnRequest) {
    const { account, purpose } = await this.tickets.redeem(ticket, callback);
    return this.accounts.signIn(account, purpose);
  }
}

@Serves(api.AccountServiceDefinition)
export class AccountController implements Handlers<api.AccountServiceDefinition> {
  constructor(
    private readonly settings: GatewaySettings,
    private readonly tickets: TicketService,
    private readonly database: Database,
  ) {}

  @Allow({ person: true })
  async getAccount(_request: unknown, caller: CallerOf<'person'>) {
    const person = await findPerson(this.database.manager, caller.id);
    const provider = this.settings.OIDC_ISSUER?.host ?? '';
    const linked = this.settings.isLinked(person);
    return { provider, linked, needed: !!provider && !linked && !person.operator };
  }

  @Allow({ person: true })
  beginAccountLink(_request: unknown, { login }: CallerOf<'person'>) {
    return this.tickets.issue({ login });
  }
}
