import { starterOf } from '#service';
import { migrations } from './migrations.js';
import { EnrolmentTokenEntity } from './runners/enrolment-token.entity.js';
import { RunnerEntity } from './runners/runner.entity.js';
import { RunnersModule } from './runners/runners.module.js';
import { SecretEntity } from './secrets/secret.entity.js';
import { SecretsModule } from './secrets/secrets.module.js';
import { FleetSettings } from './settings.js';
import { TranscriptsModule } from './transcripts/transcripts.module.js';

export { migrations };

export const start = starterOf({
  name: 'fleet',
  settings: FleetSettings,
  modules: [RunnersModule, SecretsModule, TranscriptsModule],
  entities: [EnrolmentTokenEntity, RunnerEntity, SecretEntity],
  migrations,
});
