import { Module } from '@nestjs/common';
import { IngressModule } from '../ingress/ingress.module.js';
import { ToolController } from './tool.controller.js';

@Module({ imports: [IngressModule], controllers: [ToolController] })
export class ToolsModule {}
