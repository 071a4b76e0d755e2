import { Module } from '@nestjs/common';
import { FilesModule } from '../files/files.module.js';
import { RecordingsModule } from '../recordings/recordings.module.js';
import { DemoListService } from './demo-list.service.js';
import { DemoSettingsService } from './demo-settings.service.js';
import { DemoController } from './demo.controller.js';

/** The service's API: a card's demos, their files, and a project's settings. */
@Module({
  imports: [FilesModule, RecordingsModule],
  controllers: [DemoController],
  providers: [DemoListService, DemoSettingsService],
})
export class DemosModule {}
