import type { Command } from 'commander';
import {
  type CreateKeyRequest,
  type Key,
  KeyServiceDefinition,
} from '#contracts/gateway/v1/people';
import { allPages } from '#rpc';
import { client } from '../api/client.js';
import { duration } from '../input/values.js';
import { print, remark, wantsJson } from '../terminal/output.js';
import { table } from '../terminal/table.js';

type KeyOptions = Partial<CreateKeyRequest> & { expires?: number };

const keys = () => client(KeyServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('key').description('manage the API keys with which programs call');

  group
    .command('create <name>')
    .description('make a key and print its token')
    .option('--project <key>', 'the one project that it works in (default: all)')
    .option('--role <role>', 'viewer, member (the default), approver or owner')
    .option('--starts-work', "let it name a new card's column and run cards")
    .option('--expires <time>', 'how long it lasts, such as 90d (default: until revoked)', duration)
    .action(async (name: string, { expires, ...options }: KeyOptions) => {
      const created = await keys().createKey({ name, ...options, lifetimeSeconds: expires });
      print(created, ({ token }) => token);
      if (!wantsJson()) remark('The token is shown only once. Use it as YARDMASTER_TOKEN.');
    });

  group
    .command('list')
    .description('list keys')
    .option('--project <key>', "only this project's")
    .action(async ({ project }: { project?: string }) => {
      print(await allPages('keys', (page) => keys().listKeys({ project, ...page })), keyTable);
    });

  group
    .command('revoke <id>')
    .description('end a key at once')
    .action(async (key: string) => {
      print(await keys().revokeKey({ key }), () => 'The key is revoked.');
    });
}

function keyTable(all: Key[]): string {
  if (all.length === 0) return 'There are no keys; `yardmaster key create` makes one.';
  return table([
    ['ID', 'NAME', 'PROJECT', 'ROLE', 'STARTS WORK', 'MADE BY', 'LAST USED', 'EXPIRES'],
    ...all.map(({ id, name, project = 'all', role, startsWork, creator, ...times }) => [
      id,
      name,
      project,
      role,
      startsWork ? 'yes' : 'no',
      creator,
      times.lastUseTime ?? 'never',
      times.expireTime ?? 'never',
    ]),
  ]);
}
