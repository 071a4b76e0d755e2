import type { Command } from 'commander';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { type Scorecard, ScorecardServiceDefinition } from '#contracts/review/v1/scorecard';
import { client } from '../api/client.js';
import { dollars } from '../projects/spending.view.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { plural } from '../terminal/text.js';

export function addScorecardCommand(group: Command): void {
  group
    .command('scorecard <key>')
    .description("show how each of a project's agents has done")
    .action(async (project: string) => {
      // Only the board can tell a project that does not exist from one that has had no round.
      await client(ProjectServiceDefinition).getProject({ project });
      const { scorecards } = await client(ScorecardServiceDefinition).listScorecards({ project });
      print(scorecards, scorecardTable);
    });
}

function scorecardTable(scorecards: Scorecard[]): string {
  if (scorecards.length === 0) return 'No agent has had a round yet.';
  return table([
    [
      'AGENT',
      'ROUNDS',
      'FIRST-TIME PASSES',
      'SENT BACK',
      'APPROVED',
      'REJECTED',
      'OVERTURNED',
      'COST',
    ],
    ...scorecards.map((score) => [
      score.agent,
      score.rounds,
      score.judgedCards > 0 ? `${score.firstTimePasses} of ${score.judgedCards}` : '-',
      score.rejectionsReceived,
      score.approvalsGiven,
      score.rejectionsGiven,
      score.overturnedApprovals,
      costText(score),
    ]),
  ]);
}

function costText({ costUsd, roundsOfUnknownCost: unknown }: Scorecard): string {
  if (costUsd === undefined) return 'unknown';
  return `${dollars(costUsd)}${unknown > 0 ? ` and ${plural(unknown, 'round')} unknown` : ''}`;
}
