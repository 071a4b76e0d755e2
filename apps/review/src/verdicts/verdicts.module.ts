import { Module } from '@nestjs/common';
import { VerdictController } from './verdict.controller.js';

@Module({ controllers: [VerdictController] })
export class VerdictsModule {}
