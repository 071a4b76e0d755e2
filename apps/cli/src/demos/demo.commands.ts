import type { Command } from 'commander';
import { addRecordingCommands } from './recording.commands.js';
import { addDemoSettingsCommand } from './settings.command.js';

export function addCommands(program: Command): void {
  const group = program.command('demo').description('record demo videos, and set them up');
  addRecordingCommands(group);
  addDemoSettingsCommand(group);
}
