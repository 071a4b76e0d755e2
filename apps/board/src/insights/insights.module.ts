import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { InsightController } from './insight.controller.js';

@Module({ imports: [ReconcileModule], controllers: [InsightController] })
export class InsightsModule {}
