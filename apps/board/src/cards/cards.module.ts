import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { CardListService } from './card-list.service.js';
import { CardReaderService } from './card-reader.service.js';
import { CardController } from './card.controller.js';
import { CommandsService } from './commands.service.js';
import { DraftsService } from './drafts.service.js';
import { FacesService } from './faces.service.js';
import { LookupsService } from './lookups.service.js';
import { ParkedMetricsService } from './parked-metrics.service.js';

@Module({
  imports: [ReconcileModule, RepositoriesModule],
  controllers: [CardController],
  providers: [
    CardListService,
    CardReaderService,
    CommandsService,
    DraftsService,
    FacesService,
    LookupsService,
    ParkedMetricsService,
  ],
  exports: [CommandsService, DraftsService],
})
export class CardsModule {}
