import { Argument, type Command } from 'commander';
import { write } from '../terminal/output.js';
import { oneLine } from '../terminal/text.js';
import { candidatesFor } from './candidates.js';
import { SCRIPTS } from './scripts.js';

export function addCommands(program: Command): void {
  program
    .command('completion')
    .description('print the script with which a shell completes commands, projects and cards')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .argument('[words...]', 'for the script: list what may stand for the last of these')
    .action(async (shell: keyof typeof SCRIPTS, words: string[]) => {
      if (words.length === 0) return write(SCRIPTS[shell]);
      const found = await candidatesFor(words).catch(() => []);
      write(found.map(([value, about = '']) => `${value}\t${oneLine(about)}\n`).join(''));
    });
}
