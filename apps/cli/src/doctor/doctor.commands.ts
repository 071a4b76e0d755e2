import type { Command } from 'commander';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { examine } from './examinations.js';

export function addCommands(program: Command): void {
  program
    .command('doctor')
    .description('check this machine and the server, and say how to put problems right')
    .action(async () => {
      const findings = await examine();
      const problems = findings.filter(({ state }) => state === 'problem');
      print({ ok: problems.length === 0, findings }, () =>
        table(findings.map(({ state, name, message }) => [state, name, message])),
      );
      if (problems.length === 0) return;
      const names = problems.map(({ name }) => name).join(', ');
      throw new Error(`There are problems with: ${names}; the report gives the remedy for each.`);
    });
}
