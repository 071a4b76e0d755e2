import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { PeopleModule } from '../people/people.module.js';
import { DeadLetterController } from './dead-letter.controller.js';
import { ExpiryService } from './expiry.service.js';
import { KeyCheckService } from './key-check.service.js';
import { ProjectDataService } from './project-data.service.js';

@Module({
  imports: [PeopleModule],
  controllers: [DeadLetterController],
  providers: [
    ExpiryService,
    KeyCheckService,
    { provide: ProjectData, useClass: ProjectDataService },
  ],
  exports: [ProjectData],
})
export class OperationsModule {}
