import { Argument, type Command } from 'commander';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { actAsOperator, client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { readableOption } from '../runner/readable-option.js';
import { hint, print } from '../terminal/output.js';
import { readStatus, statusPage } from './status.js';
import type { UpOptions } from './up.js';

export function addCommands(program: Command): void {
  program
    .command('up')
    .description('run everything on this machine, in the foreground')
    .option(
      '--port <n>',
      'the web port; 0 picks a free one (default: 7400)',
      wholeNumber(0, 65_535),
    )
    .option('--split', 'give each service a process of its own')
    .option('--no-runner', 'start no runner here')
    .addOption(readableOption())
    .option('--unsandboxed', 'where there is no sandbox, run jobs and have agents ask first')
    .option('--disposable', 'let agents work unattended even where there is no sandbox')
    .action(async (options: UpOptions) => (await import('./up.js')).up(options));

  program
    .command('status')
    .description('show what `up` runs; exits 0 once everything is ready')
    .action(async () => {
      actAsOperator();
      const { problem, ...status } = await readStatus();
      print({ ready: !problem, ...status }, statusPage);
      if (problem) throw new Error(problem);
    });

  program
    .command('login-link')
    .description('print a link that signs in, once, whoever this terminal acts as')
    .option('--person <name>', 'for someone else who has lost their login')
    .action(async ({ person }: { person?: string }) => {
      const link =
        person === undefined
          ? await client(LoginServiceDefinition).createLoginLink({})
          : await client(PersonServiceDefinition).createRecoveryLink({ person });
      print(link, ({ url }) => url);
      const others = person === undefined ? ' For somebody else, add --person NAME.' : '';
      hint(`Whoever opens this link is signed in as ${link.person}.${others}`);
    });

  program
    .command('serve')
    .description('run one service, configured by the environment')
    .addArgument(new Argument('<service>').choices(SERVICE_NAMES))
    .action(async (service: ServiceName) => {
      const { host } = await import('../processes/host.js');
      const { loadServices } = await import('../processes/services.js');
      await host(service, async () => (await loadServices([service]))(process.env));
    });
}
