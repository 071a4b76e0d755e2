import { Module } from '@nestjs/common';
import { PeopleModule } from '../people/people.module.js';
import { AdmissionService } from './admission.service.js';
import { Authenticator } from './authenticator.service.js';
import { StreamAccessService } from './stream-access.service.js';

@Module({
  imports: [PeopleModule],
  providers: [AdmissionService, Authenticator, StreamAccessService],
  exports: [AdmissionService, Authenticator, StreamAccessService],
})
export class AuthenticationModule {}
