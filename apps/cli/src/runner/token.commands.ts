import type { Command } from 'commander';
import { type EnrolmentToken, FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { DoorServiceDefinition } from '#contracts/gateway/v1/door';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { duration, repeated } from '../input/values.js';
import { print, remark, wantsJson } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { localTime } from '../terminal/time.js';

interface TokenOptions {
  project?: string[];
  tag?: string[];
  reusable?: boolean;
  expires?: number;
}

const fleet = () => client(FleetServiceDefinition);

export function addTokenCommands(group: Command): void {
  const tokens = group
    .command('token')
    .description('make a token with which a runner can enrol')
    .option('--project <key>', 'a project that it may serve (repeatable; default: all)', repeated)
    .option('--tag <tag>', 'a tag that it may offer (repeatable; default: any)', repeated)
    .option('--reusable', 'let it enrol any number of runners, such as autoscaled pods')
    .option('--expires <time>', 'how long it lasts (default: 1h, or 30d if reusable)', duration)
    .action(create);

  tokens
    .command('list')
    .description('list the tokens that can still enrol a runner')
    .action(async () => {
      print(await allPages('tokens', (page) => fleet().listEnrolmentTokens(page)), tokenTable);
    });

  tokens
    .command('revoke <id>')
    .description('end a token at once')
    .action(async (id: string) => {
      const revoked = await fleet().revokeEnrolmentToken({ id });
      print(revoked, () => 'The token is revoked. The runners that it has enrolled stay.');
    });
}

async function create({ project, tag, reusable, expires }: TokenOptions): Promise<void> {
  const request = { projects: project, tags: tag, reusable, lifetimeSeconds: expires };
  const created = await fleet().createEnrolmentToken(request);
  print(created, ({ token }) => token);
  if (wantsJson()) return;
  const { address, insecure } = await client(DoorServiceDefinition).getGrpcAddress({});
  const command = `yardmaster runner start --url ${address}${insecure ? ' --insecure' : ''} --token TOKEN`;
  remark(
    `It works ${reusable ? 'any number of times' : 'once'}, until ${localTime(created.expireTime)}: ${command}`,
  );
}

function tokenTable(all: EnrolmentToken[]): string {
  if (all.length === 0) return 'No token can enrol a runner; `yardmaster runner token` makes one.';
  return listTable(all, {
    ID: (token) => token.id,
    KIND: (token) => (token.reusable ? 'reusable' : 'single-use'),
    USES: (token) => token.uses,
    PROJECTS: (token) => token.projects.join(',') || 'all',
    TAGS: (token) => token.tags.join(',') || 'any',
    EXPIRES: (token) => token.expireTime,
  });
}
