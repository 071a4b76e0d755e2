import { type Command, Option } from 'commander';
import { DemoServiceDefinition, type DemoSettings } from '#contracts/demo/v1/demo';
import { client } from '../api/client.js';
import { repeated } from '../input/values.js';
import { print } from '../terminal/output.js';
import { properties } from '../terminal/table.js';
import { addRecordingCommands } from './recording.commands.js';

interface SettingsOptions {
  on?: true;
  off?: true;
  uiPath?: string[];
}

export function addCommands(program: Command): void {
  const group = program.command('demo').description('record demo videos, and set them up');
  addRecordingCommands(group);

  group
    .command('settings <key>')
    .description("show or change a project's demo settings")
    .option('--on', 'record demo videos')
    .addOption(new Option('--off', 'record none').conflicts('on'))
    .option('--ui-path <glob>', 'record only work that changes such a file (repeatable)', repeated)
    .action(async (project: string, { on, off, uiPath: uiPaths }: SettingsOptions) => {
      const demos = client(DemoServiceDefinition);
      const enabled = off ? false : on;
      const settings =
        enabled === undefined && !uiPaths
          ? await demos.getDemoSettings({ project })
          : await demos.updateDemoSettings({ project, enabled, uiPaths });
      print(settings, settingsView);
    });
}

function settingsView({ enabled, uiPaths }: DemoSettings): string {
  return properties({ 'Demo videos': enabled ? 'on' : 'off', 'UI paths': uiPaths.join(', ') });
}
