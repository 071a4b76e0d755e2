import { starterOf } from '#service';
import { BaseCheckEntity } from './base-checks/base-check.entity.js';
import { BaseChecksModule } from './base-checks/base-checks.module.js';
import { CheckEntity, CheckSettingsEntity } from './checks/check.entity.js';
import { ChecksModule } from './checks/checks.module.js';
import { ForgeSettingsModule } from './forge-settings/forge-settings.module.js';
import { InstallEntity } from './installs/install.entity.js';
import { InstallsModule } from './installs/installs.module.js';
import { MergeTrainModule } from './merge-train/merge-train.module.js';
import { migrations } from './migrations.js';
import { ProjectsModule } from './projects/projects.module.js';
import { ChangeEntity } from './pull-requests/change.entity.js';
import { PullRequestEntity } from './pull-requests/pull-request.entity.js';
import { PullRequestsModule } from './pull-requests/pull-requests.module.js';
import { ReconcilerModule } from './reconciler/reconciler.module.js';
import { DeliveryEntity, ReleaseEntity } from './releases/release.entity.js';
import { ReleasesModule } from './releases/releases.module.js';
import { RepositoriesModule } from './repositories/repositories.module.js';
import { RepositoryEntity } from './repositories/repository.entity.js';
import { SavedWorkModule } from './saved-work/saved-work.module.js';
import { ReleaseSettings } from './settings.js';
import { TrialEntity } from './trials/trial.entity.js';
import { TrialsModule } from './trials/trials.module.js';

export { migrations };

export const start = starterOf({
  name: 'release',
  settings: ReleaseSettings,
  modules: [
    RepositoriesModule,
    InstallsModule,
    ChecksModule,
    BaseChecksModule,
    PullRequestsModule,
    MergeTrainModule,
    ReleasesModule,
    ReconcilerModule,
    ForgeSettingsModule,
    ProjectsModule,
    SavedWorkModule,
    TrialsModule,
  ],
  entities: [
    RepositoryEntity,
    CheckSettingsEntity,
    ChangeEntity,
    PullRequestEntity,
    CheckEntity,
    DeliveryEntity,
    ReleaseEntity,
    TrialEntity,
    BaseCheckEntity,
    InstallEntity,
  ],
  migrations,
});
