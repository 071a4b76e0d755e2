import { type RunningService, startService } from '#service';
import { migrations } from './migrations.js';
import { EnrolmentTokenRow } from './runners/enrolment-token.entity.js';
import { Enrolment } from './runners/enrolment.service.js';
import { FleetController } from './runners/fleet.controller.js';
import { PresenceConsumer } from './runners/presence.consumer.js';
import { RunnerRow } from './runners/runner.entity.js';
import { Retention } from './transcripts/retention.loop.js';
import { TranscriptController } from './transcripts/transcript.controller.js';
import { TranscriptReader } from './transcripts/transcript.reader.js';
import { TranscriptWriter } from './transcripts/transcript.writer.js';

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'fleet',
      controllers: [FleetController, TranscriptController, PresenceConsumer],
      providers: [Enrolment, Retention, TranscriptReader, TranscriptWriter],
      entities: [EnrolmentTokenRow, RunnerRow],
      migrations,
    },
    env,
  );
}
