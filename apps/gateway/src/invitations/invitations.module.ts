import { Module } from '@nestjs/common';
import { LoginsModule } from '../logins/logins.module.js';
import { MembersModule } from '../members/members.module.js';
import { PeopleModule } from '../people/people.module.js';
import { InvitationController } from './invitation.controller.js';
import { InvitationService } from './invitation.service.js';

@Module({
  imports: [LoginsModule, MembersModule, PeopleModule],
  controllers: [InvitationController],
  providers: [InvitationService],
})
export class InvitationsModule {}
