import type { Command } from 'commander';
import { hint, print } from '../terminal/output.js';
import { localTime } from '../terminal/time.js';

interface Options {
  keyFile?: string;
}

export function addCommands(program: Command): void {
  program
    .command('backup <file>')
    .description('write all data to a new file, or with - to standard output; work may go on')
    .option('--key-file <file>', 'also write the encryption key, to this file of its own')
    .action(async (file: string, { keyFile }: Options) => {
      const made = await (await import('./backup.js')).backUp(file, keyFile);
      if (file !== '-') print(made, () => `The backup is in ${made.file}.`);
      hint(
        keyFile
          ? `A restore needs the encryption key in ${keyFile}; keep that apart from the backup.`
          : 'A restore also needs the encryption key, which is not in the backup; --key-file saves it.',
      );
    });

  program
    .command('restore <file>')
    .description('fill an empty installation from a backup, or with - from standard input')
    .option('--key-file <file>', 'the encryption key, or a copy of secrets.json')
    .action(async (file: string, { keyFile }: Options) => {
      print(
        await (await import('./restore.js')).restore(file, keyFile),
        ({ time }) => `Everything is as it was at ${localTime(new Date(time))}; start Yardmaster.`,
      );
    });
}
