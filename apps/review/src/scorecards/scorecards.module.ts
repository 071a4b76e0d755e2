import { Module } from '@nestjs/common';
import { ScorecardController } from './scorecard.controller.js';

@Module({ controllers: [ScorecardController] })
export class ScorecardsModule {}
