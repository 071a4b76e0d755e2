import { type RunningService, startService } from '#service';
import { DemosModule } from './demos/demos.module.js';
import { FilesModule } from './files/files.module.js';
import { migrations } from './migrations.js';
import { CardEntity } from './recordings/card.entity.js';
import { DemoEntity } from './recordings/demo.entity.js';
import { ProjectEntity } from './recordings/project.entity.js';
import { RecordingsModule } from './recordings/recordings.module.js';
import { DemoServerSettings } from './settings.js';

export { migrations };

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'demo',
      settings: DemoServerSettings,
      modules: [DemosModule, FilesModule, RecordingsModule],
      entities: [ProjectEntity, CardEntity, DemoEntity],
      migrations,
    },
    env,
  );
}
