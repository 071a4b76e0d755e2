import type { Command } from 'commander';
import { HOME } from '../home/files.js';
import { print } from '../terminal/output.js';
import { addAgentCommands } from './agent.commands.js';
import { addFleetCommands } from './fleet.commands.js';
import { addStartCommand } from './start.commands.js';
import { loadRunner, runnerPrograms } from './this-machine.js';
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

  addAgentCommands(program);
}
