import * as api from '#contracts/board/v1/insight';
import { Database } from '#database';
import { readPeriod } from '#period';
import { Allow, type Handlers, Serves } from '#service';
import { BoardService } from '../reconcile/board.service.js';
import { cycleTimeOf } from './cycle-time.js';
import { flowOf } from './flow.js';
import { countByColumn, readHistories } from './histories.js';
import { mergeCostOf } from './merge-cost.js';
import { staysOf } from './stays.js';

@Serves(api.InsightServiceDefinition)
export class InsightController implements Handlers<api.InsightServiceDefinition> {
  constructor(
    private readonly board: BoardService,
    private readonly database: Database,
  ) {}

  @Allow({ person: 'viewer', key: 'viewer' })
  async getInsights(request: api.GetInsightsRequest): Promise<api.Insights> {
    const period = readPeriod(request);
    const { key, workflow } = await this.board.project(request.project);
    const { counts, histories } = await this.database.snapshot(async (db) => ({
      counts: await countByColumn(db, key),
      histories: await readHistories(db, key, period.start),
    }));
    const cards = histories.map((history) => ({ ...history, stays: staysOf(workflow, history) }));
    return {
      dates: period.days.map(({ date }) => date),
      flow: flowOf(workflow, period, counts, cards),
      cycleTime: cycleTimeOf(workflow, period, cards),
      cost: mergeCostOf(period, cards),
    };
  }
}
