import type { Command } from 'commander';
import {
  type CreateKeyRequest,
  type CreateKeyResponse,
  type Key,
  KeyServiceDefinition,
  type ListKeysRequest,
} from '#contracts/gateway/v1/people';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { duration } from '../input/values.js';
import { hint, print, remark, wantsJson } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { localTime } from '../terminal/time.js';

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
    .option(
      '--installation',
      'let it belong to the installation, and so outlast your access (admins)',
    )
    .option('--expires <time>', 'how long it lasts, such as 90d (default: until revoked)', duration)
    .action(async (name: string, { expires, ...options }: KeyOptions) => {
      printToken(await keys().createKey({ name, ...options, lifetimeSeconds: expires }));
    });

  group
    .command('list')
    .description('list keys')
    .option('--project <key>', "only this project's")
    .option('--person <name>', 'only those that this person made')
    .action(async ({ project, person }: { project?: string; person?: string }) => {
      print(await readKeys({ project, creator: person }), keyTable);
    });

  group
    .command('take-over <id>')
    .description('become the maker of a key, and print its new token; the old one ends')
    .option('--installation', 'hand it to the installation instead (admins)')
    .action(async (key: string, { installation }: { installation?: boolean }) => {
      printToken(await keys().takeOverKey({ key, installation }));
    });

  group
    .command('revoke <id>')
    .description('end a key at once')
    .action(async (key: string) => {
      print(await keys().revokeKey({ key }), () => 'The key is revoked.');
    });
}

export function readKeys(which: Partial<ListKeysRequest>): Promise<Key[]> {
  return allPages('keys', (page) => keys().listKeys({ ...which, ...page }));
}

/** Call this after a change that may have reduced the rights of a person's keys. */
export async function reportLimitedKeys(which: Partial<ListKeysRequest>): Promise<void> {
  if (wantsJson()) return;
  // An owner who has just given up that role may no longer be allowed to list the keys.
  for (const { id, name, limitation } of await readKeys(which).catch(() => [])) {
    if (!limitation) continue;
    remark(
      `The key ${name}: ${limitation} \`yardmaster key take-over ${id}\` gives it a new token.`,
    );
  }
}

function printToken(created: CreateKeyResponse): void {
  print(created, ({ token }) => token);
  hint('The token is shown only once. Use it as YARDMASTER_TOKEN.');
  if (created.key?.lapseTime) hint(stateOf(created.key));
}

function stateOf({ limitation, lapseTime, installation }: Key): string {
  if (limitation) return limitation;
  if (lapseTime) return `It stops at ${localTime(lapseTime)} unless its maker signs in again.`;
  return installation ? 'It belongs to the installation.' : '';
}

function keyTable(all: Key[]): string {
  if (all.length === 0) return 'There are no keys; `yardmaster key create` makes one.';
  return listTable(all, {
    ID: (key) => key.id,
    NAME: (key) => key.name,
    PROJECT: (key) => key.project ?? 'all',
    ROLE: (key) => key.role,
    'STARTS WORK': (key) => (key.startsWork ? 'yes' : 'no'),
    'MADE BY': (key) => key.creator,
    'LAST USED': (key) => key.lastUseTime ?? 'never',
    EXPIRES: (key) => key.expireTime ?? 'never',
    NOTE: stateOf,
  });
}
