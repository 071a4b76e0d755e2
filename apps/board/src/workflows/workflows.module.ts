import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { WorkflowController } from './workflow.controller.js';

@Module({ imports: [ReconcileModule], controllers: [WorkflowController] })
export class WorkflowsModule {}
