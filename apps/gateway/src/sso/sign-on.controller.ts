import { type FinishSignOnRequest, SignOnServiceDefinition } from '#contracts/gateway/v1/sign_on';
import { Database } from '#database';
import { Cipher } from '#identity';
import { Refusal } from '#rpc';
import { Allow, type Handlers, Serves } from '#service';
import { Logins } from '../logins/logins.js';
import { admitAccount } from './admit-account.js';
import { grantsOf } from './group-roles.js';
import { type Checks, IdentityProvider } from './identity-provider.js';
import { SignOnSettings } from './sign-on.settings.js';

const PLACE = 'sign-on ticket';

interface Ticket {
  checks: Checks;
  until: number;
}

/**
 * A sign-on's secrets travel with the browser that began it, in a sealed ticket. So any replica can
 * finish it, no other browser can, and a visitor who only begins one leaves nothing here.
 */
@Serves(SignOnServiceDefinition)
export class SignOnController implements Handlers<SignOnServiceDefinition> {
  constructor(
    private readonly settings: SignOnSettings,
    private readonly provider: IdentityProvider,
    private readonly cipher: Cipher,
    private readonly database: Database,
    private readonly logins: Logins,
  ) {}

  @Allow({ nobody: true, person: true })
  getSignOn() {
    return Promise.resolve({ provider: this.settings.issuer?.host ?? '' });
  }

  @Allow({ nobody: true, person: true })
  async beginSignOn() {
    const { url, checks } = await this.provider.request();
    const ticket: Ticket = { checks, until: Date.now() + this.settings.lifetimeMs };
    return {
      url,
      ticket: this.cipher.encrypt(JSON.stringify(ticket), PLACE).toString('base64url'),
    };
  }

  @Allow({ nobody: true, person: true })
  async finishSignOn(request: FinishSignOnRequest) {
    const ticket = this.open(request.ticket);
    if (!ticket || ticket.until < Date.now()) {
      const sentence = 'This sign-in was begun in another tab, or too long ago; sign in again.';
      throw new Refusal('FAILED_PRECONDITION', 'BAD_TICKET', sentence);
    }
    const account = await this.provider.accountOf(request.callback, ticket.checks);
    const grants = grantsOf(account.groups, this.settings.roles);
    return this.database.transaction(async (tx) => {
      const person = await admitAccount(tx, account, grants);
      this.logins.recheck(tx, person);
      return this.logins.create(tx, person);
    });
  }

  private open(sealed: string): Ticket | undefined {
    const json = this.cipher.tryDecrypt(Buffer.from(sealed, 'base64url'), PLACE);
    return json ? (JSON.parse(json) as Ticket) : undefined;
  }
}
