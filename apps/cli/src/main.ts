import type { Command } from 'commander';
import { VERSION } from '#installation';
import { Program } from './input/program.js';
import { fail, useJson } from './terminal/output.js';

type Group = () => Promise<{ addCommands: (program: Command) => void }>;

/** Only the group that holds the named command is loaded. Help lists them in this order. */
const GROUPS: [names: string[], load: Group][] = [
  [['up', 'status', 'login-link', 'serve'], () => import('./server/server.commands.js')],
  [['doctor'], () => import('./doctor/doctor.commands.js')],
  [['login', 'logout', 'whoami'], () => import('./people/login.commands.js')],
  [['backup', 'restore'], () => import('./backup/backup.commands.js')],
  [['audit'], () => import('./operations/audit.commands.js')],
  [['set-aside'], () => import('./operations/set-aside.commands.js')],
  [['project'], () => import('./projects/project.commands.js')],
  [['card'], () => import('./cards/card.commands.js')],
  [['forge', 'train'], () => import('./forge/forge.commands.js')],
  [['workflow'], () => import('./projects/workflow.commands.js')],
  [['release'], () => import('./releases/release.commands.js')],
  [['demo'], () => import('./demos/demo.commands.js')],
  [['secret'], () => import('./secrets/secret.commands.js')],
  [['events', 'webhook'], () => import('./events/event.commands.js')],
  [['member'], () => import('./people/member.commands.js')],
  [['person'], () => import('./people/person.commands.js')],
  [['telegram'], () => import('./people/telegram.commands.js')],
  [['key'], () => import('./people/key.commands.js')],
  [['mcp'], () => import('./assistant/mcp.commands.js')],
  [['runner', 'agent'], () => import('./runner/runner.commands.js')],
];

const program = new Program('yardmaster')
  .description('A board that starts coding agents on your own machines and merges their work')
  .option('--json', 'print JSON')
  .configureHelp({ showGlobalOptions: true })
  .on('option:json', useJson);

const named = process.argv.slice(2).find((argument) => !argument.startsWith('-')) ?? '';
const group = GROUPS.find(([names]) => names.includes(named));
// The program would take the option from a command that has its own, as `card report` does.
if (!group) program.version(VERSION);

try {
  for (const [, load] of group ? [group] : GROUPS) (await load()).addCommands(program);
  await program.parseAsync();
} catch (error) {
  fail(error);
}
