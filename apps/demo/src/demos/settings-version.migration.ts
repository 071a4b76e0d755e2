import type { Migration } from '#database';

export const settingsVersionMigration: Migration = {
  name: 'DemoSettingsVersion1798750000000',
  sql: 'ALTER TABLE projects ADD settings_version integer NOT NULL DEFAULT 0;',
};
