import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { BoardData } from './project-data.js';
import { RemovalService } from './removal.service.js';
import { WindingDownService } from './winding-down.service.js';

@Module({
  imports: [ReconcileModule],
  providers: [RemovalService, WindingDownService, { provide: ProjectData, useClass: BoardData }],
  exports: [RemovalService, ProjectData],
})
export class RemovalModule {}
