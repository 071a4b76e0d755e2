import { Injectable } from '@nestjs/common';
import { Retention } from '#service';

const TABLES = ['login', 'login_link', 'device_login', 'invitation', 'telegram_code'];

/** Deletes the ways in that have expired. Each stopped working at its time, whenever this runs. */
@Injectable()
export class Expiries {
  constructor(retention: Retention) {
    for (const table of TABLES) retention.deletes(table, 'expire_time < now()');
  }
}
