import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { PeopleModule } from '../people/people.module.js';
import { DeviceLoginController } from './device-login.controller.js';
import { LoginLinkService } from './login-link.service.js';
import { LoginController } from './login.controller.js';
import { LoginService } from './login.service.js';

@Module({
  imports: [AuditModule, PeopleModule],
  controllers: [LoginController, DeviceLoginController],
  providers: [LoginService, LoginLinkService],
  exports: [LoginService, LoginLinkService],
})
export class LoginsModule {}
