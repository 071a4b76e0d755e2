import { join } from 'node:path';
import { homeFolder } from '#installation';
import { type RunningService, startService } from '#service';
import { CheckSettingsRow } from './checks/check-settings.entity.js';
import { CheckConsumer } from './checks/check.consumer.js';
import { CheckRow } from './checks/check.entity.js';
import { Forges } from './forges/forges.js';
import { Mirrors } from './git-forge/mirrors.js';
import { Committers } from './identity/committers.js';
import { MergeTrain } from './merge-train/merge-train.js';
import { TrainController } from './merge-train/train.controller.js';
import { MirrorKeeper } from './git-forge/mirror.keeper.js';
import { migrations } from './migrations.js';
import { ChangeConsumer } from './pull-requests/change.consumer.js';
import { DemoConsumer } from './pull-requests/demo.consumer.js';
import { ChangeRow } from './pull-requests/change.entity.js';
import { PullRequestController } from './pull-requests/pull-request.controller.js';
import { PullRequestRow } from './pull-requests/pull-request.entity.js';
import { PullRequestMetrics } from './pull-requests/pull-request.metrics.js';
import { WorkStore } from './pull-requests/work.store.js';
import { Reconciler } from './reconciler/reconciler.js';
import { Scheduler } from './reconciler/scheduler.js';
import { ReleaseConsumer } from './releases/release.consumer.js';
import { ReleaseController } from './releases/release.controller.js';
import { ReleaseDriver } from './releases/release.driver.js';
import { DeliveryRow, ReleaseRow } from './releases/release.entity.js';
import { ReleaseScout } from './releases/release.scout.js';
import { ReleaseStore } from './releases/release.store.js';
import { Reverter } from './releases/reverter.js';
import { ForgeSettingsService } from './repositories/forge-settings.service.js';
import { ForgeController } from './repositories/forge.controller.js';
import { ProjectInbox } from './repositories/project.inbox.js';
import { RepositoryController } from './repositories/repository.controller.js';
import { RepositoryRow } from './repositories/repository.entity.js';
import { RepositoryRemover } from './repositories/repository.remover.js';
import { Samples } from './repositories/samples.js';
import { SurveyController } from './repositories/survey.controller.js';
import { Webhooks } from './repositories/webhooks.js';
import { SavedRefs } from './saved-work/saved-refs.js';
import { SavedWorkController } from './saved-work/saved-work.controller.js';
import { ReleaseSettings } from './settings.js';
import { TrialConsumer } from './trials/trial.consumer.js';
import { TrialController } from './trials/trial.controller.js';
import { TrialRow } from './trials/trial.entity.js';
import { TrialStore } from './trials/trial.store.js';

export { migrations };

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  const home = homeFolder(env);
  return startService(
    {
      name: 'release',
      settings: ReleaseSettings,
      controllers: [
        RepositoryController,
        SurveyController,
        ForgeController,
        PullRequestController,
        SavedWorkController,
        TrainController,
        ChangeConsumer,
        DemoConsumer,
        CheckConsumer,
        ReleaseController,
        ReleaseConsumer,
        TrialController,
        TrialConsumer,
      ],
      providers: [
        MirrorKeeper,
        Scheduler,
        Reconciler,
        MergeTrain,
        WorkStore,
        PullRequestMetrics,
        ReleaseDriver,
        ReleaseScout,
        ReleaseStore,
        Reverter,
        Forges,
        ForgeSettingsService,
        Webhooks,
        SavedRefs,
        Committers,
        ProjectInbox,
        RepositoryRemover,
        TrialStore,
        {
          provide: Mirrors,
          inject: [Forges, Committers],
          useFactory: (forges: Forges, committers: Committers) =>
            new Mirrors(join(home, 'release'), forges, committers),
        },
        // Not among the mirrors, which may be deleted at any time.
        { provide: Samples, useValue: new Samples(join(home, 'samples')) },
      ],
      entities: [
        RepositoryRow,
        CheckSettingsRow,
        ChangeRow,
        PullRequestRow,
        CheckRow,
        DeliveryRow,
        ReleaseRow,
        TrialRow,
      ],
      migrations,
    },
    env,
  );
}
