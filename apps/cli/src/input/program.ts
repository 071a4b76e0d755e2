import { Command, type HelpContext } from 'commander';
import { EXAMPLES, FIRST_STEPS } from '../help/examples.js';
import { meantBy } from '../help/suggestion.js';
import { pathOf } from './command-tree.js';

const GROUP_EXAMPLES = 4;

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
    const guess = (unknown && meantBy(unknown, this)) || near;
    const name = `yardmaster ${pathOf(this)}`.trim();
    const remedy = guess ? `did you mean ${guess}?` : `see \`${name} --help\`.`;
    throw new Error(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}; ${remedy}`);
  }
}

/** A group that does nothing itself borrows from its first commands. */
function examplesOf(command: Command): string[] {
  if (!command.parent) return FIRST_STEPS;
  const borrowed = command.commands.flatMap((child) => examplesOf(child).slice(0, 1));
  return EXAMPLES[pathOf(command)] ?? borrowed.slice(0, GROUP_EXAMPLES);
}
