import { type RunningService, startService } from '#service';
import { migrations } from './migrations.js';
import { ScorecardController } from './scorecards/scorecard.controller.js';
import { ScorecardRow } from './scorecards/scorecard.entity.js';
import { ReviewSender } from './sending/review.sender.js';

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'review',
      controllers: [ScorecardController],
      providers: [ReviewSender],
      entities: [ScorecardRow],
      migrations,
    },
    env,
  );
}
