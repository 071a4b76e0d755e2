import { Module } from '@nestjs/common';
import { CardsModule } from '../cards/cards.module.js';
import { WorkController } from './work.controller.js';

@Module({ imports: [CardsModule], controllers: [WorkController] })
export class WorkModule {}
