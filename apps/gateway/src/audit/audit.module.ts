import { Module } from '@nestjs/common';
import { AuthenticationModule } from '../authentication/authentication.module.js';
import { AuditTrail } from './audit-trail.service.js';
import { AuditController } from './audit.controller.js';
import { EntryWriter } from './entry-writer.service.js';

@Module({
  imports: [AuthenticationModule],
  controllers: [AuditController],
  providers: [EntryWriter, AuditTrail],
  exports: [AuditTrail],
})
export class AuditModule {}
