import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { BaseCheckStore } from './base-check-store.service.js';
import { BaseCheckConsumer } from './base-check.consumer.js';

/** Finds out whether the base fails a check that a card has failed. */
@Module({
  imports: [RepositoriesModule],
  controllers: [BaseCheckConsumer],
  providers: [BaseCheckStore],
  exports: [BaseCheckStore],
})
export class BaseChecksModule {}
