import type { Command } from 'commander';
import { addDemoListCommand } from './demos.commands.js';
import { addReadingCommands } from './reading.commands.js';
import { addReviewCommands } from './review.commands.js';
import { addSavedWorkCommands } from './saved-work.commands.js';
import { addWorkCommands } from './work.commands.js';
import { addWritingCommands } from './writing.commands.js';

export function addCommands(program: Command): void {
  const group = program.command('card').description('write, run and follow cards');
  addWritingCommands(group.commandsGroup('Writing:'));
  addWorkCommands(group.commandsGroup('Working:'));
  addSavedWorkCommands(group);
  addReviewCommands(group.commandsGroup('Reviewing:'));
  addReadingCommands(group.commandsGroup('Reading:'));
  addDemoListCommand(group);
}
