import { Injectable } from '@nestjs/common';
import { Retention } from '#service';
import { SignOnSettings } from '../sso/sign-on.settings.js';

const TABLES = [
  'login',
  'login_link',
  'device_login',
  'passkey_challenge',
  'invitation',
  'telegram_code',
];

/** The provider has never heard of these people, so it cannot say when they leave. */
const UNLINKED_AND_SIGNED_OUT = `person_id IN (
  SELECT id FROM person WHERE subject IS NULL AND NOT operator AND NOT EXISTS (
    SELECT FROM login WHERE login.person_id = person.id AND expire_time > now()))`;

/** Deletes what has expired. A way in stopped working at its time, whenever this runs. */
@Injectable()
export class Expiries {
  constructor(retention: Retention, signOn: SignOnSettings) {
    for (const table of TABLES) retention.deletes(table, 'expire_time < now()');
    // Until then a reply to its message still reaches the card.
    retention.deletes('telegram_notice', `gone_time < now() - interval '30 days'`);
    if (signOn.issuer) retention.deletes('telegram_link', UNLINKED_AND_SIGNED_OUT);
  }
}
