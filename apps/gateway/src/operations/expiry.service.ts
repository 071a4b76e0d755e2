import { Injectable } from '@nestjs/common';
import { Retention } from '#service';
import { GatewaySettings } from '../settings.js';

const TABLES = [
  'login',
  'login_link',
  'device_login',
  'passkey_challenge',
  'invitation',
  'telegram_code',
];

/** The provider does not know these people, so their chats are unlinked with their last login. */
const UNLINKED_AND_SIGNED_OUT = `person_id IN (
  SELECT id FROM person WHERE subject IS NULL AND NOT operator AND NOT EXISTS (
    SELECT FROM login WHERE login.person_id = person.id AND expire_time > now()))`;

/** Deletes expired rows. This is only clean-up: expiry is checked whenever a token is used. */
@Injectable()
export class ExpiryService {
  constructor(retention: Retention, settings: GatewaySettings) {
    for (const table of TABLES) retention.deletes(table, 'expire_time < now()');
    // A notice is kept for 30 days, so that a late reply to its message still reaches the card.
    retention.deletes('telegram_notice', `gone_time < now() - interval '30 days'`);
    if (settings.OIDC_ISSUER) retention.deletes('telegram_link', UNLINKED_AND_SIGNED_OUT);
  }
}
