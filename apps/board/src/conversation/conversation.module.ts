import { Module } from '@nestjs/common';
import { CardsModule } from '../cards/cards.module.js';
import { ConversationController } from './conversation.controller.js';

@Module({ imports: [CardsModule], controllers: [ConversationController] })
export class ConversationModule {}
