import type { Command } from 'commander';
import { VERSION } from '#installation';
import { type CommandIndex, Program } from './help/program.js';
import { useJson } from './terminal/output.js';

type AddCommands = (program: Command, index: CommandIndex) => void;
type Group = [names: string[], load: () => Promise<{ addCommands: AddCommands }>];

/** The groups of commands, under the headings and in the order of the help. */
const SECTIONS: Record<string, Group[]> = {
  'Daily work': [
    [['needs'], () => import('./needs/needs.commands.js')],
    [['board'], () => import('./board/board.commands.js')],
    [['card'], () => import('./cards/card.commands.js')],
    [['search'], () => import('./search/search.commands.js')],
  ],
  Projects: [
    [['project'], () => import('./projects/project.commands.js')],
    [['workflow'], () => import('./projects/workflow.commands.js')],
    [['forge', 'train'], () => import('./forge/forge.commands.js')],
    [['insights'], () => import('./insights/insights.commands.js')],
    [['release'], () => import('./releases/release.commands.js')],
    [['demo'], () => import('./demos/demo.commands.js')],
    [['secret'], () => import('./secrets/secret.commands.js')],
  ],
  'Runners and agents': [[['runner', 'agent'], () => import('./runner/runner.commands.js')]],
  'People and access': [
    [['login', 'logout', 'whoami'], () => import('./people/login.commands.js')],
    [['member'], () => import('./people/member.commands.js')],
    [['person'], () => import('./people/person.commands.js')],
    [['key'], () => import('./people/key.commands.js')],
  ],
  'Connecting other programs': [
    [['events', 'webhook'], () => import('./events/event.commands.js')],
    [['telegram'], () => import('./people/telegram.commands.js')],
    [['mcp'], () => import('./assistant/mcp.commands.js')],
    [['completion'], () => import('./completion/completion.commands.js')],
  ],
  'Running the server': [
    [['up', 'status', 'login-link', 'serve'], () => import('./server/server.commands.js')],
    [['doctor'], () => import('./doctor/doctor.commands.js')],
    [['backup', 'restore'], () => import('./backup/backup.commands.js')],
    [['audit'], () => import('./operations/audit.commands.js')],
    [['set-aside'], () => import('./operations/set-aside.commands.js')],
  ],
};

const index: CommandIndex = {
  names: Object.values(SECTIONS).flatMap((groups) => groups.flatMap(([names]) => names)),
  load: loadProgram,
};

/** The program, with only the group that these arguments name, or with all if they name none. */
export async function loadProgram(args: string[]): Promise<Command> {
  const program = new Program('yardmaster')
    .description('A board that starts coding agents on your own machines and merges their work')
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
    .on('option:json', useJson);

  const named = args.find((argument) => !argument.startsWith('-')) ?? '';
  const all = !index.names.includes(named);
  // The program would take the option from a command that has its own, as `card report` does.
  if (all) program.version(VERSION);

  for (const [heading, groups] of Object.entries(SECTIONS)) {
    program.commandsGroup(`${heading}:`);
    for (const [names, load] of groups) {
      if (all || names.includes(named)) (await load()).addCommands(program, index);
    }
  }
  return program.commandsGroup('Help:').helpCommand(true);
}
