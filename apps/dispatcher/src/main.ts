import { starterOf } from '#service';
import { AttemptEntity } from './attempts/attempt.entity.js';
import { AttemptsModule } from './attempts/attempts.module.js';
import { JobEntity } from './jobs/job.entity.js';
import { JobsModule } from './jobs/jobs.module.js';
import { migrations } from './migrations.js';
import { OverviewModule } from './overview/overview.module.js';
import { PlacementModule } from './placement/placement.module.js';
import { QueueModule } from './queue/queue.module.js';
import { RunnersModule } from './runners/runners.module.js';
import { DispatcherSettings } from './settings.js';

export { migrations };

export const start = starterOf({
  name: 'dispatcher',
  settings: DispatcherSettings,
  modules: [
    JobsModule,
    AttemptsModule,
    RunnersModule,
    PlacementModule,
    QueueModule,
    OverviewModule,
  ],
  entities: [JobEntity, AttemptEntity],
  migrations,
});
