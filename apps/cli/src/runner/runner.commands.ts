import type { Command } from 'commander';
import { HOME } from '../home/files.js';
import { addScorecardCommand } from '../review/scorecard.command.js';
import { print, remark } from '../terminal/output.js';
import { loadRunner } from './agents-at-work.js';
import { addFleetCommands } from './fleet.commands.js';
import { runnerPrograms } from './programs.js';
import { addStartCommand } from './start.command.js';
import { addTokenCommands } from './token.commands.js';

export function addCommands(program: Command): void {
  const group = program
    .command('runner')
    .description('run and enrol the machines that do the work');

  addStartCommand(group);
  addTokenCommands(group);
  addFleetCommands(group);

  group
    .command('attach [card]')
    .description(
      "open a round's tmux session on this machine, to read along and write to the agent",
    )
    .action(async (card?: string) => {
      await (await loadRunner()).attachToAgent(HOME, await runnerPrograms(), card);
    });

  group
    .command('stop-agents')
    .description('stop the agents and checks that are running on this machine')
    .action(async () => {
      const stopped = await (await loadRunner()).stopAgents(HOME, await runnerPrograms());
      const lines = stopped.map(({ card, kind }) => `Stopped ${card} (${kind}).`);
      print(stopped, () => lines.join('\n') || 'No agent is at work here.');
    });

  const agent = program
    .command('agent')
    .description("install agent programs, and see agents' scorecards");
  addScorecardCommand(agent);
  agent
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
