import type { Command } from 'commander';
import { InsightServiceDefinition } from '#contracts/board/v1/insight';
import { OverviewServiceDefinition } from '#contracts/dispatcher/v1/overview';
import { ScorecardServiceDefinition } from '#contracts/review/v1/scorecard';
import { client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { insightsText } from './insights.view.js';

export function addCommands(program: Command): void {
  program
    .command('insights <key>')
    .description("show a project's flow, cycle time, cost, pass rates and fleet use")
    .option('--days <n>', 'how many days, today included', wholeNumber(1), 30)
    .option('--time-zone <name>', "where days begin, as in Europe/Berlin (default: this machine's)")
    .action(async (project: string, options: { days: number; timeZone?: string }) => {
      const { days, timeZone = new Intl.DateTimeFormat().resolvedOptions().timeZone } = options;
      const request = { project, days, timeZone };
      const [board, { agents }, fleet] = await Promise.all([
        client(InsightServiceDefinition).getInsights(request),
        client(ScorecardServiceDefinition).getPassRates(request),
        client(OverviewServiceDefinition).getFleetUse(request),
      ]);
      print({ timeZone, ...board, passRates: agents, fleet }, insightsText);
    });
}
