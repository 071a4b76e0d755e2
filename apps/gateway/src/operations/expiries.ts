import { Injectable } from '@nestjs/common';
import { Retention } from '#service';

const TABLES = ['login', 'login_link', 'device_login', 'invitation', 'telegram_code'];

/** Deletes what has expired. A way in stopped working at its time, whenever this runs. */
@Injectable()
export class Expiries {
  constructor(retention: Retention) {
    for (const table of TABLES) retention.deletes(table, 'expire_time < now()');
    // Until then a reply to its message still reaches the card.
    retention.deletes('telegram_notice', `gone_time < now() - interval '30 days'`);
  }
}
