import { Module } from '@nestjs/common';
import { OF_PROJECTS_CARD, ProjectData } from '#service';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { RemovalService } from './removal.service.js';
import { WindingDownService } from './winding-down.service.js';

const OF_PROJECT = 'project = $1';

/** The project's own row holds its key until every service has been purged. */
class BoardData extends ProjectData {
  readonly rows = [
    {
      table: 'cards',
      where: `${OF_PROJECT} AND num_nonnulls(parent, filed_from, look_again_at) > 0`,
      set: 'parent = NULL, filed_from = NULL, look_again_at = NULL',
    },
    ...['history', 'questions'].map((table) => ({ table, where: OF_PROJECTS_CARD })),
    ...['card_words', 'rounds', 'cards', 'column_counts', 'spending'].map((table) => ({
      table,
      where: OF_PROJECT,
    })),
  ];
}

@Module({
  imports: [ReconcileModule],
  providers: [RemovalService, WindingDownService, { provide: ProjectData, useClass: BoardData }],
  exports: [RemovalService, ProjectData],
})
export class RemovalModule {}
