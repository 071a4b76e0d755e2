import { ageLimit, period, platformSchema, settingsOf, sizeLimit } from '#settings';

export const schema = platformSchema.extend({
  DEMO_DAYS: ageLimit(90, 'How long demo videos are kept'),
  DEMO_TOTAL_MIB: sizeLimit(5120, 'The most that all demo videos may take up'),
  DEMO_SWEEP_MS: period(60_000, 'How often demo videos past their limits are dropped'),
  DEMO_RETRY_MS: period(10_000, 'The pause after the files of a head could not be listed'),
});

/** Not a project's demo settings, which are `DemoSettings`. */
export class DemoServerSettings extends settingsOf(schema) {}
