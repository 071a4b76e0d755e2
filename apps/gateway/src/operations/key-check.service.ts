import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database';
import { Cipher } from '#identity';
import { Refusal } from '#refusal';
import { GatewaySettings } from '../settings.js';

const ENCRYPTION_CONTEXT = 'key check';

/**
 * Stores a value encrypted with the key in use, so that a start or a restore detects another key.
 * It runs at `onModuleInit`, so a wrong key is refused before the public ports open.
 */
@Injectable()
export class KeyCheckService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly settings: GatewaySettings,
  ) {}

  async onModuleInit(): Promise<void> {
    const { manager } = this.database;
    const abandoned = this.settings.ABANDON_KEY;
    const own = this.cipher.encrypt('', ENCRYPTION_CONTEXT);
    await manager.query('INSERT INTO key_check (sealed) VALUES ($1) ON CONFLICT DO NOTHING', [own]);
    const [{ sealed }] = await manager.query<[{ sealed: Buffer }]>('SELECT sealed FROM key_check');
    if (this.cipher.tryDecrypt(sealed, ENCRYPTION_CONTEXT) !== undefined) return;

    // The setting names one stored value, so leaving it set cannot abandon a later key.
    const name = `key-${sealed.toString('hex', 0, 4)}`;
    if (abandoned !== name) {
      const sentence = `This database was set up with another encryption key; set YARDMASTER_ENCRYPTION_KEY to that one or, if it is lost, give up the secrets stored under it with YARDMASTER_ABANDON_KEY=${name}.`;
      throw new Refusal('FAILED_PRECONDITION', 'ENCRYPTION_KEY', sentence);
    }
    await manager.query('UPDATE key_check SET sealed = $1', [own]);
  }
}
