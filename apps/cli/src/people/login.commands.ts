import type { Command } from 'commander';
import { rmSync } from 'node:fs';
import { type Caller, type ListedLogin, LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { allPages } from '#paging';
import { client, personalLogin, remoteServer } from '../api/client.js';
import { print } from '../terminal/output.js';
import { listTable, properties } from '../terminal/table.js';
import { logIn, signOut } from './log-in.js';

const logins = () => client(LoginServiceDefinition);

export function addCommands(program: Command): void {
  const group = program
    .command('login')
    .description('sign this terminal in, with a code that you type into a browser')
    .option('--url <address>', "the server's gRPC address, as HOST:PORT (default: the last one)")
    .option('--ca <file>', "the authority that signed the server's certificate")
    .option('--insecure', 'use no TLS, on a network that you trust')
    .action(logIn);

  group
    .command('list')
    .description('list your logins')
    .option('--person <name>', "someone else's, for an admin")
    .action(async ({ person }: { person?: string }) => {
      const all = await allPages('logins', (page) => logins().listLogins({ person, ...page }));
      print(all, loginTable);
    });

  group
    .command('revoke <id>')
    .description('end a login at once')
    .action(async (login: string) => {
      print(await logins().revokeLogin({ login }), () => 'The login is revoked.');
    });

  program
    .command('logout')
    .description('end and forget the login that `login` made')
    .action(async () => {
      const login = personalLogin.read();
      if (login) await signOut(login);
      rmSync(personalLogin.path, { force: true });
      print({}, () => (login ? 'You are signed out.' : 'This terminal has no login to end.'));
    });

  program
    .command('whoami')
    .description('say as whom, and on which server, commands act')
    .action(async () => {
      print({ ...(await logins().getCaller({})), url: remoteServer()?.url }, callerProperties);
    });
}

function callerProperties({ name, kind, admin, roles, url }: Caller & { url?: string }): string {
  return properties({
    Name: name,
    Kind: admin ? 'admin' : kind,
    Server: url ?? 'this machine',
    Roles: Object.entries(roles)
      .map(([project, role]) => `${role} in ${project === '*' ? 'every project' : project}`)
      .join(', '),
  });
}

function loginTable(all: ListedLogin[]): string {
  if (all.length === 0) return 'There are no logins.';
  return listTable(all, {
    ID: (login) => login.id,
    DEVICE: ({ device, current }) => (current ? `${device} (this one)` : device),
    SINCE: (login) => login.createTime,
    'LAST USED': (login) => login.lastUseTime ?? 'never',
    EXPIRES: (login) => login.expireTime,
  });
}
