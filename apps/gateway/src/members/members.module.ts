import { Module } from '@nestjs/common';
import { PeopleModule } from '../people/people.module.js';
import { MemberController } from './member.controller.js';
import { ProjectConsumer } from './project.consumer.js';
import { ProjectService } from './project.service.js';

@Module({
  imports: [PeopleModule],
  controllers: [MemberController, ProjectConsumer],
  providers: [ProjectService],
  exports: [ProjectService],
})
export class MembersModule {}
