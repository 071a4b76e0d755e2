import { Command } from 'commander';

/** A command whose usage errors are one sentence, like every other refusal. */
export class Program extends Command {
  override createCommand(name?: string): Command {
    return new Program(name);
  }

  override error(message: string): never {
    const [said = '', guess] = message.replace(/^error: /, '').split(/\n\(Did you mean (.*)\?\)$/);
    const cause = said.replace(' is invalid. ', ' is invalid: ').replace(/\.$/, '');
    const remedy = guess ? `did you mean ${guess}?` : `see \`${fullName(this)} --help\`.`;
    throw new Error(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}; ${remedy}`);
  }
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}
