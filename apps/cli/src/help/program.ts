import { Command, type HelpContext } from 'commander';
import { EXAMPLES, FIRST_STEPS } from './examples.js';

const GROUP_EXAMPLES = 4;

/** All commands, for a group that needs the others and cannot import the table that loads it. */
export interface CommandIndex {
  names: string[];
  load(args: string[]): Promise<Command>;
}

/** A command whose help ends with examples, and whose usage errors are one sentence. */
export class Program extends Command {
  override createCommand(name?: string): Command {
    return new Program(name);
  }

  override helpInformation(context?: HelpContext): string {
    const lines = examplesOf(this).map((example) => `  yardmaster ${example}\n`);
    return `${super.helpInformation(context)}\nExamples:\n${lines.join('')}`;
  }

  override error(message: string): never {
    const [said = '', near] = message.replace(/^error: /, '').split(/\n\(Did you mean (.*)\?\)$/);
    const cause = said.replace(' is invalid. ', ' is invalid: ').replace(/\.$/, '');
    const [, unknown] = /^unknown command '(.*)'$/.exec(said) ?? [];
    const guess = (unknown && suggestionFor(unknown, this)) || near;
    const name = `yardmaster ${pathOf(this)}`.trim();
    const remedy = guess ? `did you mean ${guess}?` : `see \`${name} --help\`.`;
    throw new Error(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}; ${remedy}`);
  }
}

/** A group with no examples of its own shows those of its first commands. */
function examplesOf(command: Command): string[] {
  if (!command.parent) return FIRST_STEPS;
  const borrowed = command.commands.flatMap((child) => examplesOf(child).slice(0, 1));
  return EXAMPLES[pathOf(command)] ?? borrowed.slice(0, GROUP_EXAMPLES);
}

/** Words that other programs use for the same thing. */
const SYNONYMS = [
  ['add', 'create', 'new'],
  ['list', 'ls'],
  ['show', 'get', 'view', 'info'],
  ['edit', 'set', 'update'],
  ['remove', 'revoke', 'archive', 'delete', 'rm'],
  ['run', 'start'],
  ['move', 'mv'],
  ['watch', 'follow', 'tail', 'wait'],
];
const MOST_SUGGESTIONS = 3;

/** Suggests what an unknown word may mean: a synonym in this group, or a deeper subcommand. */
function suggestionFor(word: string, group: Command): string | undefined {
  const alike = SYNONYMS.find((words) => words.includes(word)) ?? [];
  const synonyms = group.commands.filter((command) => alike.includes(command.name()));
  const deeper = descendantsOf(group).filter((command) => command.name() === word);
  const names = [...synonyms, ...deeper].slice(0, MOST_SUGGESTIONS).map(pathOf);
  return new Intl.ListFormat('en', { type: 'disjunction' }).format(names) || undefined;
}

/** A command's full name, such as "card add". The root program's is empty. */
export function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}`.trim() : '';
}

export function descendantsOf(command: Command): Command[] {
  return command.commands.flatMap((child) => [child, ...descendantsOf(child)]);
}
