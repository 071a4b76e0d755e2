import { Argument, type Command, Option } from 'commander';
import { ReleaseServiceDefinition } from '#contracts/release/v1/release';
import { client } from '../api/client.js';
import { confirming, YES } from '../input/confirmation.js';
import { duration, maskOf, repeated, wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { deliveryProperties, releasePage, releaseTable } from './release.view.js';

type SettingsOptions = Partial<
  Record<'cadence' | 'method' | 'judge' | 'deploy' | 'smoke' | 'rollback', string>
> & { soak?: number; tag?: string[] | false };

const releases = () => client(ReleaseServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('release').description('follow merged cards to production');

  group
    .command('list <key>')
    .description("list a project's releases, the latest first")
    .option('--limit <n>', 'how many', wholeNumber(1, 500), 20)
    .action(async (project: string, { limit }: { limit: number }) => {
      print(await releases().listReleases({ project, pageSize: limit }), releaseTable);
    });

  group
    .command('show <key> <version>')
    .description("show a release's cards and evidence, and what it waits for")
    .action(async (project: string, version: string) => {
      print(await releases().getRelease({ project, version }), releasePage);
    });

  group
    .command('cut <key> [version]')
    .description('make a release of the merged cards that are in none')
    .action(async (project: string, version?: string) => {
      print(await releases().cutRelease({ project, version }), releasePage);
    });

  group
    .command('verdict <key> <version>')
    .addArgument(new Argument('<verdict>').choices(['good', 'bad']))
    .argument('[reason]', 'for the agents that rework its cards')
    .description('release its cards, or roll it back and revert them')
    .option(...YES)
    .action(
      async (
        project: string,
        version: string,
        verdict: string,
        reason: string | undefined,
        options: { yes?: boolean },
      ) => {
        const request = { project, version, good: verdict === 'good', reason };
        const judge = (confirmed: boolean) => releases().judgeRelease({ ...request, confirmed });
        print(await confirming(options, judge), releasePage);
      },
    );

  group
    .command('settle <key> <version>')
    .addArgument(new Argument('<result>').choices(['succeeded', 'failed']))
    .description('say how a deploy or a rollback went')
    .action(async (project: string, version: string, result: string) => {
      const succeeded = result === 'succeeded';
      print(await releases().settleRelease({ project, version, succeeded }), releasePage);
    });

  const choice = (flags: string, text: string, ...choices: string[]) =>
    new Option(flags, text).choices(choices);
  group
    .command('settings <key>')
    .description('show or change how a project is delivered')
    .addOption(choice('--cadence <cadence>', 'when a release begins', 'merge', 'batch'))
    .addOption(choice('--method <method>', 'how it is deployed', 'none', 'forge', 'command'))
    .option('--deploy <command>', 'deploys the checkout; implies --method command')
    .option('--smoke <command>', 'exits 0 while production is well')
    .option('--soak <time>', 'how long smoke checks go on, such as 15m', duration)
    .option('--rollback <command>', 'takes a bad release out of production')
    .option('--tag <tag>', 'a tag that their runner must have (repeatable)', repeated)
    .option('--no-tag', 'let any runner run them')
    .addOption(choice('--judge <judge>', 'who gives the verdict', 'agent', 'person'))
    .action(async (project: string, options: SettingsOptions) => {
      print(await settings(project, options), deliveryProperties);
    });
}

function settings(project: string, options: SettingsOptions) {
  if (Object.keys(options).length === 0) return releases().getDelivery({ project });
  const delivery = {
    cadence: options.cadence,
    method: options.method ?? (options.deploy ? 'command' : undefined),
    deployCommand: options.deploy,
    smokeCommand: options.smoke,
    rollbackCommand: options.rollback,
    soakSeconds: options.soak,
    tags: options.tag === false ? [] : options.tag,
    judge: options.judge,
  };
  return releases().updateDelivery({ project, delivery, updateMask: maskOf(delivery) });
}
