import { Module } from '@nestjs/common';
import { BoardService } from './board.service.js';
import { LookAgainService } from './look-again.service.js';

@Module({
  providers: [BoardService, LookAgainService],
  exports: [BoardService, LookAgainService],
})
export class ReconcileModule {}
