import type { Migration } from '#database';

export const settingsVersionMigration: Migration = {
  name: 'ForgeSettingsVersion1798750000000',
  sql: 'ALTER TABLE repositories ADD settings_version integer NOT NULL DEFAULT 0;',
};
