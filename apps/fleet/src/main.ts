import { ProjectData, type RunningService, startService } from '#service';
import { migrations } from './migrations.js';
import { FleetData } from './project-data.js';
import { EnrolmentTokenRow } from './runners/enrolment-token.entity.js';
import { Enrolment } from './runners/enrolment.service.js';
import { FleetController } from './runners/fleet.controller.js';
import { PersonConsumer } from './runners/person.consumer.js';
import { Pools } from './runners/pools.js';
import { PresenceConsumer } from './runners/presence.consumer.js';
import { RunnerRow } from './runners/runner.entity.js';
import { Standing } from './runners/standing.service.js';
import { SecretController } from './secrets/secret.controller.js';
import { SecretRow } from './secrets/secret.entity.js';
import { FleetSettings } from './settings.js';
import { ActivityReader } from './transcripts/activity.reader.js';
import { TranscriptRetention } from './transcripts/transcript.retention.js';
import { TranscriptController } from './transcripts/transcript.controller.js';
import { TranscriptReader } from './transcripts/transcript.reader.js';
import { TranscriptWriter } from './transcripts/transcript.writer.js';

export { migrations };

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'fleet',
      settings: FleetSettings,
      controllers: [
        FleetController,
        SecretController,
        TranscriptController,
        PresenceConsumer,
        PersonConsumer,
      ],
      providers: [
        { provide: ProjectData, useClass: FleetData },
        ActivityReader,
        Enrolment,
        Pools,
        TranscriptRetention,
        Standing,
        TranscriptReader,
        TranscriptWriter,
      ],
      entities: [EnrolmentTokenRow, RunnerRow, SecretRow],
      migrations,
    },
    env,
  );
}
