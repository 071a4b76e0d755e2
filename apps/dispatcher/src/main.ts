import { ProjectData, type RunningService, startService } from '#service';
import { AttemptRow } from './attempts/attempt.entity.js';
import { Attempts } from './attempts/attempts.service.js';
import { LeaseTerms } from './attempts/lease.settings.js';
import { Leases } from './attempts/leases.service.js';
import { JobRow } from './jobs/job.entity.js';
import { JobStore } from './jobs/job.store.js';
import { WantedJobsConsumer } from './jobs/wanted-jobs.consumer.js';
import { Limits } from './limits/limits.loop.js';
import { QueueMetrics } from './metrics/queue.metrics.js';
import { JobRetention } from './jobs/job.retention.js';
import { migrations } from './migrations.js';
import { DispatcherData } from './project-data.js';
import { OverviewController } from './overview.controller.js';
import { Claims } from './placement/claims.service.js';
import { Lanes } from './placement/lanes.service.js';
import { Planner } from './placement/planner.service.js';
import { Waits } from './placement/waits.service.js';
import { Placer } from './placement/placer.loop.js';
import { ProjectConsumer } from './placement/project.consumer.js';
import { Resources } from './placement/resources.loop.js';
import { QueueController } from './queue.controller.js';
import { Replicas } from './replicas.service.js';
import { Evictions } from './runners/evictions.loop.js';
import { Links } from './runners/links.service.js';
import { Presence } from './runners/presence.store.js';
import { RunnerController } from './runners/runner.controller.js';
import { StandingConsumer } from './runners/standing.consumer.js';
import { DispatcherSettings } from './settings.js';

export { migrations };

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'dispatcher',
      settings: DispatcherSettings,
      controllers: [
        OverviewController,
        StandingConsumer,
        QueueController,
        RunnerController,
        WantedJobsConsumer,
        ProjectConsumer,
      ],
      providers: [
        { provide: ProjectData, useClass: DispatcherData },
        JobRetention,
        Attempts,
        Claims,
        Evictions,
        JobStore,
        Lanes,
        Leases,
        LeaseTerms,
        Limits,
        Links,
        Planner,
        Placer,
        Waits,
        Presence,
        QueueMetrics,
        Replicas,
        Resources,
      ],
      entities: [JobRow, AttemptRow],
      migrations,
    },
    env,
  );
}
