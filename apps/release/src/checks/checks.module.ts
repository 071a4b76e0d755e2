import { Module } from '@nestjs/common';
import { InstallsModule } from '../installs/installs.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { CheckConsumer } from './check.consumer.js';

/** Follows the project's check command and the jobs that run it. */
@Module({ imports: [RepositoriesModule, InstallsModule], controllers: [CheckConsumer] })
export class ChecksModule {}
