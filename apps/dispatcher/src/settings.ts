import { period, platformSchema, settingsOf } from '#settings';

export const schema = platformSchema.extend({
  HEARTBEAT_MS: period(10_000, 'How often a runner renews its leases'),
  LEASE_MS: period(60_000, 'How long a silent runner keeps its jobs. At least three heartbeats'),
  LIMIT_PAUSE_MS: period(300_000, 'The wait after a usage limit that names no reset'),
  PLACEMENT_SWEEP_MS: period(10_000, 'The backstop for placing queued jobs'),
});

export class DispatcherSettings extends settingsOf(schema) {}
