import { Module } from '@nestjs/common';
import { PullRequestsModule } from '../pull-requests/pull-requests.module.js';
import { MergeTrain } from './merge-train.service.js';
import { TrainController } from './train.controller.js';

/** Merges approved cards in order. */
@Module({
  imports: [PullRequestsModule],
  controllers: [TrainController],
  providers: [MergeTrain],
  exports: [MergeTrain],
})
export class MergeTrainModule {}
