import {
  type GetPassRatesRequest,
  type ListScorecardsRequest,
  type ListScorecardsResponse,
  type PassRates,
  ScorecardServiceDefinition,
} from '#contracts/review/v1/scorecard';
import { Database } from '#database';
import { readPeriod } from '#period';
import { Allow, type Handlers, readers, Serves } from '#service';
import { passRatesSince } from './pass-rates.js';
import { ScorecardEntity } from './scorecard.entity.js';

@Serves(ScorecardServiceDefinition)
export class ScorecardController implements Handlers<typeof ScorecardServiceDefinition> {
  constructor(private readonly database: Database) {}

  @Allow(readers)
  async listScorecards({ project }: ListScorecardsRequest): Promise<ListScorecardsResponse> {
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
  async getPassRates(request: GetPassRatesRequest): Promise<PassRates> {
    const { start } = readPeriod(request);
    return { agents: await passRatesSince(this.database.manager, request.project, start) };
  }
}
