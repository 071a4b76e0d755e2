import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { ChangeController } from './change.controller.js';
import { ReleaseConsumer } from './release.consumer.js';

@Module({ imports: [ReconcileModule], controllers: [ChangeController, ReleaseConsumer] })
export class ChangesModule {}
