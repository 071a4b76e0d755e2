import { Argument, type Command, type Option } from 'commander';
import { FORGE_KINDS } from '#forge-kinds';
import type { CommandIndex } from '../help/program.js';
import { write } from '../terminal/output.js';
import { oneLine } from '../terminal/text.js';
import type { Candidate } from './look-up.js';
import { FILES, SCRIPTS } from './scripts.js';

/** An argument or an option's value: `<slug>` and `--column <slug>` both have the name "slug". */
interface Parameter {
  name: string;
  choices?: string[];
}

/** Values that the server checks, so that the command tree does not list them. */
const KNOWN: Record<string, string[]> = {
  priority: ['urgent', 'high', 'normal', 'low'],
  role: ['viewer', 'member', 'approver', 'owner'],
  outcome: ['done', 'refused', 'unknown'],
  program: ['claude', 'codex', 'gemini', 'opencode'],
  'card --type': ['epic', 'story', 'task', 'bug', 'chore', 'analysis'],
  'project --preset': ['simple', 'flow', 'team'],
  'project --forge': FORGE_KINDS,
  'forge --forge': FORGE_KINDS,
  'forge --merge-method': ['merge', 'squash', 'rebase'],
  'audit --export': ['jsonl', 'csv'],
};
const PATHS = ['file', 'path', 'url|path', 'dir', 'scenario', 'scenarios'];

export function addCommands(program: Command, index: CommandIndex): void {
  program
    .command('completion')
    .description('print the script with which a shell completes commands, projects and cards')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .argument('[words...]', 'for the script: list what may stand for the last of these')
    .action(async (shell: keyof typeof SCRIPTS, words: string[]) => {
      if (words.length === 0) return write(SCRIPTS[shell]);
      const found = await candidatesFor(index, words).catch(() => []);
      write(found.map(([value, about = '']) => `${value}\t${oneLine(about)}\n`).join(''));
    });
}

/** Returns the completions of the last word, which is the one being typed. */
async function candidatesFor(index: CommandIndex, words: string[]): Promise<Candidate[]> {
  const [, flag, typed = ''] = /^(?:(--[\w-]+)=)?(.*)$/s.exec(words.at(-1) ?? '') ?? [];
  const before = [...words.slice(0, -1), ...(flag ? [flag] : [])];
  const found = await allFor(index, before[0] === 'help' ? before.slice(1) : before, typed);
  if (found[0]?.[0] === FILES) return found;
  return found
    .filter(([value]) => value.toLowerCase().startsWith(typed.toLowerCase()))
    .map(([value, description]) => [flag ? `${flag}=${value}` : value, description]);
}

async function allFor(index: CommandIndex, before: string[], typed: string): Promise<Candidate[]> {
  const group = before.find((word) => !word.startsWith('-'));
  // Top-level commands get no descriptions, because those would require loading every group.
  if (!group && !typed.startsWith('-')) return index.names.map((name) => [name]);

  const { command, operands, awaited, project } = walk(await index.load(before), before);
  const help = command.createHelp();
  if (!awaited && typed.startsWith('-')) {
    const options = [...help.visibleOptions(command), ...globalOptions(command)];
    return options.map(({ long = '', description }) => [long, description]);
  }
  if (!awaited && command.commands.length > 0) {
    return command.commands.map((child) => [child.name(), child.description()]);
  }

  const parameter = awaited ? parameterOf(awaited) : argumentAt(command, operands);
  if (!parameter) return [];
  const choices = parameter.choices ?? KNOWN[`${group} ${awaited?.long}`] ?? KNOWN[parameter.name];
  if (choices) return choices.map((choice) => [choice]);
  if (PATHS.includes(parameter.name)) return [[FILES]];
  const { lookUp } = await import('./look-up.js');
  const archived = !awaited && command.name() === 'restore';
  return lookUp(parameter.name, { typed, project, archived });
}

/** Follows the words to the command that they name, and notes what has been given to it. */
function walk(program: Command, words: string[]) {
  let command = program;
  let operands = 0;
  let awaited: Option | undefined;
  let project: string | undefined;
  for (const word of words) {
    const child = command.commands.find((each) => each.name() === word);
    if (!awaited && word.startsWith('-')) {
      awaited = command.options.find((one) => one.required && [one.long, one.short].includes(word));
    } else if (!awaited && child) command = child;
    else {
      const parameter = awaited ? parameterOf(awaited) : argumentAt(command, operands++);
      if (parameter?.name === 'key' || parameter?.name === 'card') project ??= word.split('-')[0];
      awaited = undefined;
    }
  }
  return { command, operands, awaited, project };
}

function globalOptions({ parent }: Command): readonly Option[] {
  return parent ? [...parent.options, ...globalOptions(parent)] : [];
}

function parameterOf({ flags, argChoices }: Option): Parameter {
  return { name: /<(.*?)(\.\.\.)?>/.exec(flags)?.[1] ?? '', choices: argChoices };
}

function argumentAt(
  { registeredArguments: all }: Command,
  position: number,
): Parameter | undefined {
  const argument = all[position] ?? all.find(({ variadic }) => variadic);
  return argument && { name: argument.name(), choices: argument.argChoices };
}
