import { Module } from '@nestjs/common';
import { AuthenticationModule } from '../authentication/authentication.module.js';
import { AuditTrail } from './audit-trail.service.js';
import { AuditController } from './audit.controller.js';
import { EntryWriter } from './entry-writer.service.js';
import { TargetService } from './target.service.js';

@Module({
  imports: [AuthenticationModule],
  controllers: [AuditController],
  providers: [EntryWriter, TargetService, AuditTrail],
  exports: [AuditTrail],
})
export class AuditModule {}
