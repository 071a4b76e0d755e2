import { period, platformSchema, settingsOf } from '#settings';

export const schema = platformSchema.extend({
  RETRY_PAUSE_MS: period(5000, 'The pause before a failed round is tried again; it doubles'),
  ANSWER_WAIT_MS: period(600_000, 'How long a round keeps its slot while it waits for a person'),
  REMOVAL_WAIT_MS: period(60_000, "How long a project's removal waits for a runner that is away"),
  LOOK_AGAIN_MS: period(1000, 'How often the board looks for pauses that have run out'),
  EVENT_SWEEP_MS: period(5000, 'The backstop for waking a stream of events'),
});

export class BoardSettings extends settingsOf(schema) {}
