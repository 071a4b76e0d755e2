import { Module } from '@nestjs/common';
import { ChangeRequestsModule } from '../change-requests/change-requests.module.js';
import { ReportCommentController } from './report-comment.controller.js';
import { ReportController } from './report.controller.js';
import { ReportsService } from './reports.service.js';

@Module({
  imports: [ChangeRequestsModule],
  controllers: [ReportController, ReportCommentController],
  providers: [ReportsService],
})
export class ReportsModule {}
