import { Module } from '@nestjs/common';
import { AuthenticationModule } from '../authentication/authentication.module.js';
import { AdmissionService } from './admission.service.js';

@Module({
  imports: [AuthenticationModule],
  providers: [AdmissionService],
  exports: [AdmissionService],
})
export class RateLimitsModule {}
