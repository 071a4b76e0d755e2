import { Injectable } from '@nestjs/common';
import type { BeginSignOnResponse } from '#contracts/gateway/v1/sign_on';
import { Cipher } from '#identity';
import { Refusal } from '#refusal';
import { GatewaySettings } from '../settings.js';
import { type Checks, IdentityProvider } from './identity-provider.service.js';

const ENCRYPTION_CONTEXT = 'sign-on ticket';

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
 * Keeps a sign-on's secrets in an encrypted ticket, held by the browser that began it. So any
 * replica can finish the sign-on, no other browser can, and beginning one stores nothing here.
 */
@Injectable()
export class TicketService {
  constructor(
    private readonly settings: GatewaySettings,
    private readonly provider: IdentityProvider,
    private readonly cipher: Cipher,
  ) {}

  async issue(purpose: Purpose): Promise<BeginSignOnResponse> {
    const { url, checks } = await this.provider.request();
    const until = Date.now() + this.settings.SIGN_ON_LIFETIME_MS;
    const json = JSON.stringify({ ...purpose, checks, until } satisfies Ticket);
    return { url, ticket: this.cipher.encrypt(json, ENCRYPTION_CONTEXT).toString('base64url') };
  }

  async redeem(encrypted: string, callback: string) {
    const json = this.cipher.tryDecrypt(Buffer.from(encrypted, 'base64url'), ENCRYPTION_CONTEXT);
    const ticket = json ? (JSON.parse(json) as Ticket) : undefined;
    if (!ticket || ticket.until < Date.now()) {
      const sentence = 'This sign-in was begun in another tab, or too long ago; sign in again.';
      throw new Refusal('FAILED_PRECONDITION', 'BAD_TICKET', sentence);
    }
    return { account: await this.provider.accountOf(callback, ticket.checks), purpose: ticket };
  }
}
