import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { SearchController } from './search.controller.js';

@Module({ imports: [ReconcileModule], controllers: [SearchController] })
export class SearchModule {}
