import { Injectable } from '@nestjs/common';
import type { BeginSignOnResponse } from '#contracts/gateway/v1/sign_on';
import { Cipher } from '#identity';
import { Refusal } from '#refusal';
import { type Account, type Checks, IdentityProvider } from './identity-provider.js';
import { SignOnSettings } from './sign-on.settings.js';

const PLACE = 'sign-on ticket';

/** What a sign-on does besides signing in. */
export interface Purpose {
  invitationCode?: string;
  /** Links the account to the person who has this recovery link, or the login with this id. */
  linkCode?: string;
  login?: string;
}

interface Ticket extends Purpose {
  checks: Checks;
  until: number;
}

/**
 * A sign-on's secrets travel with the browser that began it, in a sealed ticket. So any replica can
 * finish it, no other browser can, and a visitor who only begins one leaves nothing here.
 */
@Injectable()
export class Tickets {
  constructor(
    private readonly settings: SignOnSettings,
    private readonly provider: IdentityProvider,
    private readonly cipher: Cipher,
  ) {}

  async issue(purpose: Purpose): Promise<BeginSignOnResponse> {
    const { url, checks } = await this.provider.request();
    const ticket: Ticket = { ...purpose, checks, until: Date.now() + this.settings.lifetimeMs };
    return {
      url,
      ticket: this.cipher.encrypt(JSON.stringify(ticket), PLACE).toString('base64url'),
    };
  }

  async redeem(sealed: string, callback: string): Promise<{ account: Account; purpose: Purpose }> {
    const json = this.cipher.tryDecrypt(Buffer.from(sealed, 'base64url'), PLACE);
    const ticket = json ? (JSON.parse(json) as Ticket) : undefined;
    if (!ticket || ticket.until < Date.now()) {
      const sentence = 'This sign-in was begun in another tab, or too long ago; sign in again.';
      throw new Refusal('FAILED_PRECONDITION', 'BAD_TICKET', sentence);
    }
    return { account: await this.provider.accountOf(callback, ticket.checks), purpose: ticket };
  }
}
