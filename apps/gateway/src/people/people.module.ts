import { Module } from '@nestjs/common';
import { AccessChangeService } from './access-change.service.js';
import { DelegationService } from './delegation.service.js';
import { RevocationService } from './revocation.service.js';

@Module({
  providers: [AccessChangeService, DelegationService, RevocationService],
  exports: [AccessChangeService, DelegationService, RevocationService],
})
export class PeopleModule {}
