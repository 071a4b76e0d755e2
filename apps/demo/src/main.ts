import { starterOf } from '#service';
import { DemosModule } from './demos/demos.module.js';
import { FilesModule } from './files/files.module.js';
import { migrations } from './migrations.js';
import { CardEntity } from './recordings/card.entity.js';
import { DemoEntity } from './recordings/demo.entity.js';
import { ProjectEntity } from './recordings/project.entity.js';
import { RecordingsModule } from './recordings/recordings.module.js';
import { DemoServerSettings } from './settings.js';

export { migrations };

export const start = starterOf({
  name: 'demo',
  settings: DemoServerSettings,
  modules: [DemosModule, FilesModule, RecordingsModule],
  entities: [ProjectEntity, CardEntity, DemoEntity],
  migrations,
});
