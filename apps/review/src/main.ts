import { starterOf } from '#service';
import { LineCommentEntity } from './line-comments/line-comment.entity.js';
import { LineCommentsModule } from './line-comments/line-comments.module.js';
import { migrations } from './migrations.js';
import { HeadEntity } from './record/head.entity.js';
import { JudgementEntity } from './record/judgement.entity.js';
import { RecordModule } from './record/record.module.js';
import { RoundEntity } from './record/round.entity.js';
import { ReportCommentEntity } from './reports/report-comment.entity.js';
import { ReportEntity } from './reports/report.entity.js';
import { ReportsModule } from './reports/reports.module.js';
import { ScorecardEntity } from './scorecards/scorecard.entity.js';
import { ScorecardsModule } from './scorecards/scorecards.module.js';
import { ReviewSettings } from './settings.js';
import { SubmissionEntity } from './verdicts/submission.entity.js';
import { VerdictsModule } from './verdicts/verdicts.module.js';

export { migrations };

export const start = starterOf({
  name: 'review',
  settings: ReviewSettings,
  modules: [LineCommentsModule, RecordModule, ReportsModule, ScorecardsModule, VerdictsModule],
  entities: [
    ReportEntity,
    ReportCommentEntity,
    RoundEntity,
    JudgementEntity,
    HeadEntity,
    SubmissionEntity,
    LineCommentEntity,
    ScorecardEntity,
  ],
  migrations,
});
