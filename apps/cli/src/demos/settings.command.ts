import { type Command, Option } from 'commander';
import { DemoServiceDefinition, type DemoSettings } from '#contracts/demo/v1/demo';
import { client } from '../api/client.js';
import { repeated } from '../input/values.js';
import { print } from '../terminal/output.js';
import { facts } from '../terminal/table.js';

interface Options {
  on?: true;
  off?: true;
  uiPath?: string[];
}

export function addDemoSettingsCommand(group: Command): void {
  group
    .command('settings <key>')
    .description("show or change a project's demo settings")
    .option('--on', 'record demo videos')
    .addOption(new Option('--off', 'record none').conflicts('on'))
    .option('--ui-path <glob>', 'record only work that changes such a file (repeatable)', repeated)
    .action(async (project: string, { on, off, uiPath: uiPaths }: Options) => {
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
  return facts({ 'Demo videos': enabled ? 'on' : 'off', 'UI paths': uiPaths.join(', ') });
}
