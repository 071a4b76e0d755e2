import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { CheckConsumer } from './check.consumer.js';

/** Follows the project's check command and the jobs that run it. */
@Module({ imports: [RepositoriesModule], controllers: [CheckConsumer] })
export class ChecksModule {}
