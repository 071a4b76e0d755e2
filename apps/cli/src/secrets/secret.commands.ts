import type { Command } from 'commander';
import { type Secret, SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { client } from '../api/client.js';
import { readTextFile } from '../input/text-file.js';
import { repeated } from '../input/values.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';

const LARGEST_BYTES = 16 * 1024;

const secrets = () => client(SecretServiceDefinition);

export function addCommands(program: Command): void {
  const group = program
    .command('secret')
    .description("manage the secrets that a project's jobs get");

  group
    .command('set <key> <name>')
    .description('add or replace a secret, with the value on standard input')
    .option(
      '--for <job>',
      'work, read, review, check, deploy, demo or install: who gets it (repeatable)',
      repeated,
    )
    .option('--file <path>', 'read the value from this file')
    .action(async (project: string, name: string, options: { for?: string[]; file?: string }) => {
      const value = await readValue(options.file ?? '-');
      const before = (await secrets().listSecrets({ project })).secrets;
      const verb = before.some((each) => each.name === name) ? 'replaced' : 'set';
      const secret = await secrets().setSecret({ project, name, value, jobs: options.for });
      print(secret, ({ jobs }) => `${name} is ${verb}, for these jobs: ${jobs.join(', ')}.`);
    });

  group
    .command('list <key>')
    .description("list a project's secrets, without their values")
    .action(async (project: string) => {
      print((await secrets().listSecrets({ project })).secrets, secretTable);
    });

  group
    .command('remove <key> <name>')
    .description('remove a secret; jobs that have started keep it')
    .action(async (project: string, name: string) => {
      print(await secrets().removeSecret({ project, name }), () => `${name} is removed.`);
    });
}

async function readValue(path: string): Promise<string> {
  if (path === '-' && process.stdin.isTTY) {
    throw new Error('A value typed here would show on the screen; pipe it in, or use --file.');
  }
  return await readTextFile(path, LARGEST_BYTES);
}

function secretTable(all: Secret[]): string {
  if (all.length === 0) return 'There are no secrets; `yardmaster secret set` adds one.';
  return table([
    ['NAME', 'FOR', 'SET BY', 'SET'],
    ...all.map(({ name, jobs, setter, setTime }) => [name, jobs.join(', '), setter, setTime]),
  ]);
}
