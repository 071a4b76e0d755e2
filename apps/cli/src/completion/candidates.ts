import type { Command, Option } from 'commander';
import { FORGE_KINDS } from '#forge-kinds';
import { COMMAND_NAMES, loadProgram } from '../topics.js';
import { FILES } from './scripts.js';

export type Candidate = [value: string, description?: string];

/** An argument or an option's value: `<slug>` and `--column <slug>` both have the name "slug". */
interface Slot {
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

/** What may stand for the last word, which is the one being typed. */
export async function candidatesFor(words: string[]): Promise<Candidate[]> {
  const [, flag, typed = ''] = /^(?:(--[\w-]+)=)?(.*)$/s.exec(words.at(-1) ?? '') ?? [];
  const before = [...words.slice(0, -1), ...(flag ? [flag] : [])];
  const found = await allFor(before[0] === 'help' ? before.slice(1) : before, typed);
  if (found[0]?.[0] === FILES) return found;
  return found
    .filter(([value]) => value.toLowerCase().startsWith(typed.toLowerCase()))
    .map(([value, description]) => [flag ? `${flag}=${value}` : value, description]);
}

async function allFor(before: string[], typed: string): Promise<Candidate[]> {
  const topic = before.find((word) => !word.startsWith('-'));
  // Their descriptions would mean loading every command.
  if (!topic && !typed.startsWith('-')) return COMMAND_NAMES.map((name) => [name]);

  const { command, operands, awaited, project } = walk(await loadProgram(before), before);
  const help = command.createHelp();
  if (!awaited && typed.startsWith('-')) {
    const options = [...help.visibleOptions(command), ...globalOptions(command)];
    return options.map(({ long = '', description }) => [long, description]);
  }
  if (!awaited && command.commands.length > 0) {
    return command.commands.map((child) => [child.name(), child.description()]);
  }

  const slot = awaited ? slotOf(awaited) : argumentAt(command, operands);
  if (!slot) return [];
  const choices = slot.choices ?? KNOWN[`${topic} ${awaited?.long}`] ?? KNOWN[slot.name];
  if (choices) return choices.map((choice) => [choice]);
  if (PATHS.includes(slot.name)) return [[FILES]];
  const { lookUp } = await import('./look-up.js');
  const archived = !awaited && command.name() === 'restore';
  return lookUp(slot.name, { typed, project, archived });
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
      const slot = awaited ? slotOf(awaited) : argumentAt(command, operands++);
      if (slot?.name === 'key' || slot?.name === 'card') project ??= word.split('-')[0];
      awaited = undefined;
    }
  }
  return { command, operands, awaited, project };
}

function globalOptions({ parent }: Command): readonly Option[] {
  return parent ? [...parent.options, ...globalOptions(parent)] : [];
}

function slotOf({ flags, argChoices }: Option): Slot {
  return { name: /<(.*?)(\.\.\.)?>/.exec(flags)?.[1] ?? '', choices: argChoices };
}

function argumentAt({ registeredArguments: all }: Command, position: number): Slot | undefined {
  const argument = all[position] ?? all.find(({ variadic }) => variadic);
  return argument && { name: argument.name(), choices: argument.argChoices };
}
