import { Module } from '@nestjs/common';
import { ChangeRequestsModule } from '../change-requests/change-requests.module.js';
import { LineCommentController } from './line-comment.controller.js';

@Module({ imports: [ChangeRequestsModule], controllers: [LineCommentController] })
export class LineCommentsModule {}
