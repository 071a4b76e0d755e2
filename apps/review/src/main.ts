import { ProjectData, type RunningService, startService } from '#service';
import { LineCommentController } from './line-comments/line-comment.controller.js';
import { LineCommentRow } from './line-comments/line-comment.entity.js';
import { InboxRetention } from './inbox.retention.js';
import { migrations } from './migrations.js';
import { PersonConsumer } from './people/person.consumer.js';
import { ReviewData } from './project-data.js';
import { HeadRow } from './record/head.entity.js';
import { JudgementRow } from './record/judgement.entity.js';
import { RecordConsumer } from './record/record.consumer.js';
import { RoundRow } from './record/round.entity.js';
import { ReportCommentController } from './reports/comment.controller.js';
import { ReportCommentRow } from './reports/comment.entity.js';
import { ReportController } from './reports/report.controller.js';
import { ReportRow } from './reports/report.entity.js';
import { Reports } from './reports/reports.js';
import { ScorecardController } from './scorecards/scorecard.controller.js';
import { ScorecardRow } from './scorecards/scorecard.entity.js';
import { ReviewSender } from './sending/review.sender.js';
import { ReviewSettings } from './settings.js';
import { SubmissionRow } from './verdicts/submission.entity.js';
import { VerdictController } from './verdicts/verdict.controller.js';

export { migrations };

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'review',
      settings: ReviewSettings,
      controllers: [
        ReportController,
        ReportCommentController,
        VerdictController,
        LineCommentController,
        RecordConsumer,
        PersonConsumer,
        ScorecardController,
      ],
      providers: [
        { provide: ProjectData, useClass: ReviewData },
        InboxRetention,
        Reports,
        ReviewSender,
      ],
      entities: [
        ReportRow,
        ReportCommentRow,
        RoundRow,
        JudgementRow,
        HeadRow,
        SubmissionRow,
        LineCommentRow,
        ScorecardRow,
      ],
      migrations,
    },
    env,
  );
}
