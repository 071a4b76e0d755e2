import {
  type ListScorecardsRequest,
  type ListScorecardsResponse,
  ScorecardServiceDefinition,
} from '#contracts/review/v1/scorecard';
import { Database } from '#database';
import { Allow, type Handlers, readers, Serves } from '#service';
import { ScorecardRow } from './scorecard.entity.js';

@Serves(ScorecardServiceDefinition)
export class ScorecardController implements Handlers<typeof ScorecardServiceDefinition> {
  constructor(private readonly database: Database) {}

  @Allow(readers)
  async listScorecards({ project }: ListScorecardsRequest): Promise<ListScorecardsResponse> {
    const rows = await this.database.manager.find(ScorecardRow, {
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
}
