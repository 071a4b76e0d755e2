import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { AuthenticationModule } from '../authentication/authentication.module.js';
import { Forwarder } from './forwarder.service.js';
import { HealthService } from './health.service.js';
import { IngressController } from './ingress.controller.js';
import { IngressService } from './ingress.service.js';
import { LeaseTicker } from './lease-ticker.service.js';
import { StandardGrpcService } from './standard-grpc.service.js';

@Module({
  imports: [AuditModule, AuthenticationModule],
  controllers: [IngressController],
  providers: [IngressService, HealthService, StandardGrpcService, LeaseTicker, Forwarder],
  exports: [Forwarder],
})
export class IngressModule {}
