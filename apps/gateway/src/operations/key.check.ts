import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database, type Migration } from '#database';
import { Cipher } from '#identity';

export const keyCheckMigration: Migration = {
  name: 'KeyCheck1798702900000',
  sql: `
    CREATE TABLE key_check (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      sealed bytea NOT NULL
    );`,
};

/** Leaves a mark of the encryption key in use, by which a restore tells it from any other. */
@Injectable()
export class KeyCheck implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.database.manager.query(
      'INSERT INTO key_check (sealed) VALUES ($1) ON CONFLICT (only_row) DO UPDATE SET sealed = $1',
      [this.cipher.encrypt('', 'key check')],
    );
  }
}
