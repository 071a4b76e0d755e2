import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { ForgeSettingsService } from './forge-settings.service.js';
import { ForgeController } from './forge.controller.js';

/** Serves a project's forge settings, credentials and webhooks. */
@Module({
  imports: [RepositoriesModule],
  controllers: [ForgeController],
  providers: [ForgeSettingsService],
  exports: [ForgeSettingsService],
})
export class ForgeSettingsModule {}
