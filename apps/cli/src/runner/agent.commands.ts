import type { Command } from 'commander';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { type Scorecard, ScorecardServiceDefinition } from '#contracts/review/v1/scorecard';
import { client } from '../api/client.js';
import { HOME } from '../home/files.js';
import { dollars } from '../spending/spending.view.js';
import { print, remark } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { plural } from '../terminal/text.js';
import { loadRunner } from './this-machine.js';

export function addAgentCommands(program: Command): void {
  const group = program
    .command('agent')
    .description("install agent programs, and see agents' scorecards");

  group
    .command('scorecard <key>')
    .description("show how each of a project's agents has done")
    .action(async (project: string) => {
      // Only the board can tell a project that does not exist from one that has had no round.
      await client(ProjectServiceDefinition).getProject({ project });
      const { scorecards } = await client(ScorecardServiceDefinition).listScorecards({ project });
      print(scorecards, scorecardTable);
    });

  group
    .command('install <program>')
    .description("install claude, codex, gemini or opencode into the runner's folder")
    .action(async (name: string) => {
      const { installAgent } = await loadRunner();
      await installAgent(HOME, name, { progress: remark });
      print(
        { program: name },
        () => `Installed ${name}. \`yardmaster doctor\` checks its sign-in.`,
      );
    });
}

function scorecardTable(scorecards: Scorecard[]): string {
  if (scorecards.length === 0) return 'No agent has had a round yet.';
  return listTable(scorecards, {
    AGENT: (score) => score.agent,
    ROUNDS: (score) => score.rounds,
    'FIRST-TIME PASSES': (score) =>
      score.judgedCards > 0 ? `${score.firstTimePasses} of ${score.judgedCards}` : '-',
    'SENT BACK': (score) => score.rejectionsReceived,
    APPROVED: (score) => score.approvalsGiven,
    REJECTED: (score) => score.rejectionsGiven,
    OVERTURNED: (score) => score.overturnedApprovals,
    COST: costText,
  });
}

function costText({ costUsd, roundsOfUnknownCost: unknown }: Scorecard): string {
  if (costUsd === undefined) return 'unknown';
  return `${dollars(costUsd)}${unknown > 0 ? ` and ${plural(unknown, 'round')} unknown` : ''}`;
}
