import * as api from '#contracts/review/v1/scorecard';
import { Database } from '#database';
import { readPeriod } from '#period';
import { Allow, type Handlers, readers, Serves } from '#service';
import { passRatesSince } from './pass-rates.js';
import { ScorecardEntity } from './scorecard.entity.js';

@Serves(api.ScorecardServiceDefinition)
export class ScorecardController implements Handlers<typeof api.ScorecardServiceDefinition> {
  constructor(private readonly database: Database) {}

  @Allow(readers)
  async listScorecards({
    project,
  }: api.ListScorecardsRequest): Promise<api.ListScorecardsResponse> {
    const rows = await this.database.manager.find(ScorecardEntity, {
      where: { project },
      order: { agent: 'ASC' },
    });
    return {
      scorecards: rows.map((row) => ({
        ...row,
        costUsd: row.roundsOfUnknownCost < row.rounds ? row.costUsd : undefined,
      })),
    };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async getPassRates(request: api.GetPassRatesRequest): Promise<api.PassRates> {
    const { start } = readPeriod(request);
    return { agents: await passRatesSince(this.database.manager, request.project, start) };
  }
}
