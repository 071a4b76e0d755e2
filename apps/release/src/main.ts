import { join } from 'node:path';
import { homeFolder } from '#installation';
import { type RunningService, startService } from '#service';
import { CheckSettingsRow } from './checks/check-settings.entity.js';
import { CheckConsumer } from './checks/check.consumer.js';
import { CheckRow } from './checks/check.entity.js';
import { Mirrors } from './git-forge/mirrors.js';
import { MergeTrain } from './merge-train/merge-train.js';
import { migrations } from './migrations.js';
import { ChangeConsumer } from './pull-requests/change.consumer.js';
import { ChangeRow } from './pull-requests/change.entity.js';
import { PullRequestController } from './pull-requests/pull-request.controller.js';
import { PullRequestRow } from './pull-requests/pull-request.entity.js';
import { WorkStore } from './pull-requests/work.store.js';
import { Reconciler } from './reconciler/reconciler.js';
import { Scheduler } from './reconciler/scheduler.js';
import { RepositoryController } from './repositories/repository.controller.js';
import { RepositoryRow } from './repositories/repository.entity.js';
import { Samples } from './repositories/samples.js';
import { SavedWorkController } from './saved-work/saved-work.controller.js';

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  const home = homeFolder(env);
  return startService(
    {
      name: 'release',
      controllers: [
        RepositoryController,
        PullRequestController,
        SavedWorkController,
        ChangeConsumer,
        CheckConsumer,
      ],
      providers: [
        Scheduler,
        Reconciler,
        MergeTrain,
        WorkStore,
        { provide: Mirrors, useValue: new Mirrors(join(home, 'release')) },
        // Not among the mirrors, which may be deleted at any time.
        { provide: Samples, useValue: new Samples(join(home, 'samples')) },
      ],
      entities: [RepositoryRow, CheckSettingsRow, ChangeRow, PullRequestRow, CheckRow],
      migrations,
    },
    env,
  );
}
