import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { SavedRefsService } from './saved-refs.service.js';
import { SavedWorkController } from './saved-work.controller.js';

/** Lists the unfinished work that runners have saved in a repository. */
@Module({
  imports: [RepositoriesModule],
  controllers: [SavedWorkController],
  providers: [SavedRefsService],
})
export class SavedWorkModule {}
