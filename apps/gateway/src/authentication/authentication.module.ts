import { Module } from '@nestjs/common';
import { PeopleModule } from '../people/people.module.js';
import { Authenticator } from './authenticator.service.js';
import { StreamAccessService } from './stream-access.service.js';

@Module({
  imports: [PeopleModule],
  providers: [Authenticator, StreamAccessService],
  exports: [Authenticator, StreamAccessService],
})
export class AuthenticationModule {}
