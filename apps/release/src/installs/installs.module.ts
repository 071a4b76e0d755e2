import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { InstallConsumer } from './install.consumer.js';
import { InstallsService } from './installs.service.js';

/** Installs ahead of the next card, when the base's inputs or the install's settings change. */
@Module({
  imports: [RepositoriesModule],
  controllers: [InstallConsumer],
  providers: [InstallsService],
  exports: [InstallsService],
})
export class InstallsModule {}
