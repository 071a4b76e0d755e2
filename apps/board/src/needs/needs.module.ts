import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { NeedController } from './need.controller.js';

@Module({ imports: [ReconcileModule], controllers: [NeedController] })
export class NeedsModule {}
