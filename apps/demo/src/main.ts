import { ProjectData, type RunningService, startService } from '#service';
import { DemoController } from './demo.controller.js';
import { FileStore } from './files/file.store.js';
import { VideoRetention } from './files/video.retention.js';
import { migrations } from './migrations.js';
import { DemoData } from './project-data.js';
import { CardRow } from './recordings/card.entity.js';
import { DemoRow } from './recordings/demo.entity.js';
import { DemoList } from './recordings/demo.list.js';
import { Demos } from './recordings/demos.js';
import { FactConsumer } from './recordings/fact.consumer.js';
import { Triage } from './recordings/triage.loop.js';
import { DemoServerSettings } from './settings.js';
import { ProjectRow } from './settings/project.entity.js';
import { DemoSettingsService } from './settings/settings.service.js';

export { migrations };

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'demo',
      settings: DemoServerSettings,
      controllers: [DemoController, FactConsumer],
      providers: [
        { provide: ProjectData, useClass: DemoData },
        DemoSettingsService,
        Demos,
        DemoList,
        Triage,
        FileStore,
        VideoRetention,
      ],
      entities: [ProjectRow, CardRow, DemoRow],
      migrations,
    },
    env,
  );
}
