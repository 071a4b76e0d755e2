import { type RunningService, startService } from '#service';
import { migrations } from './migrations.js';
import { ScorecardController } from './scorecards/scorecard.controller.js';
import { ScorecardRow } from './scorecards/scorecard.entity.js';

export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'review',
      controllers: [ScorecardController],
      providers: [],
      entities: [ScorecardRow],
      migrations,
    },
    env,
  );
}
