import { Module } from '@nestjs/common';
import { LoginsModule } from '../logins/logins.module.js';
import { PasskeyController } from './passkey.controller.js';
import { RelyingParty } from './relying-party.service.js';

@Module({
  imports: [LoginsModule],
  controllers: [PasskeyController],
  providers: [RelyingParty],
  exports: [RelyingParty],
})
export class PasskeysModule {}
