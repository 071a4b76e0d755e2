import { Module } from '@nestjs/common';
import { PlacementModule } from '../placement/placement.module.js';
import { OverviewController } from './overview.controller.js';

/** What people see of the queue and the runners. */
@Module({ imports: [PlacementModule], controllers: [OverviewController] })
export class OverviewModule {}
