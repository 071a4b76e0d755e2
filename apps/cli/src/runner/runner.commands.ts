import type { Command } from 'commander';
import { FleetServiceDefinition, type Runner } from '#contracts/fleet/v1/fleet';
import { ensureProgram } from '#embedded';
import { client } from '../api/client.js';
import { allPages } from '../api/pages.js';
import { HOME } from '../home/files.js';
import { isLoopback, parseAddress } from '../input/address.js';
import { repeated, wholeNumber } from '../input/values.js';
import { host } from '../processes/host.js';
import { useGit } from '../server/git.js';
import { print, remark, wantsJson } from '../terminal/output.js';
import { localTime, table } from '../terminal/text.js';
import { loadRunner, sayWhoIsStillAtWork } from './agents-at-work.js';
import { runnerPrograms } from './programs.js';

interface StartOptions {
  url: string;
  token?: string;
  name?: string;
  tag?: string[];
  slots?: number;
  checkSlots?: number;
  disposable?: boolean;
  insecure?: boolean;
}

const fleet = () => client(FleetServiceDefinition);

export function addCommands(program: Command): void {
  const group = program
    .command('runner')
    .description('run and enrol the machines that do the work');

  group
    .command('start')
    .description('run jobs on this machine, in the foreground')
    .requiredOption('--url <host:port>', "the server's gRPC address")
    .option(
      '--token <token>',
      'from `runner token`, for the first start; or set YARDMASTER_ENROLMENT_TOKEN',
    )
    .option('--name <name>', 'what it enrols as (default: the host name)')
    .option('--tag <tag>', 'a tag that it offers (repeatable)', repeated)
    .option('--slots <n>', 'how many agent rounds it runs at once', wholeNumber(0))
    .option('--check-slots <n>', 'how many checks it runs at once', wholeNumber(0))
    .option('--disposable', 'let agents work unattended even where there is no sandbox')
    .option('--insecure', 'call another machine without encryption')
    .action(start);

  group
    .command('token')
    .description('make a token with which one runner can enrol')
    .option('--project <key>', 'a project that it may serve (repeatable; default: all)', repeated)
    .option('--tag <tag>', 'a tag that it may offer (repeatable; default: any)', repeated)
    .action(async ({ project, tag }: { project?: string[]; tag?: string[] }) => {
      const created = await fleet().createEnrolmentToken({ projects: project, tags: tag });
      print(created, ({ token }) => token);
      if (!wantsJson()) remark(`It works once, until ${localTime(created.expireTime)}.`);
    });

  group
    .command('list')
    .description('list the runners')
    .action(async () => {
      print(await allPages('runners', (page) => fleet().listRunners(page)), runnerTable);
    });

  group
    .command('stop-agents')
    .description('stop the agents and checks that are running on this machine')
    .action(async () => {
      const stopped = await (await loadRunner()).stopAgents(HOME, await runnerPrograms());
      const lines = stopped.map(({ card, kind }) => `Stopped ${card} (${kind}).`);
      print(stopped, () => lines.join('\n') || 'No agent is at work here.');
    });

  program
    .command('agent')
    .description('set up agent programs on this machine')
    .command('install <program>')
    .description("install an agent program, such as claude, into the runner's folder")
    .action(async (name: string) => {
      const { installAgent } = await loadRunner();
      await installAgent(HOME, name, { progress: remark });
      print(
        { program: name },
        () => `Installed ${name}. \`yardmaster doctor\` checks its sign-in.`,
      );
    });
}

async function start({ tag: tags, insecure, ...options }: StartOptions): Promise<void> {
  const { url, token = process.env.YARDMASTER_ENROLMENT_TOKEN } = options;
  if (!isLoopback(parseAddress(url, '--url')) && !insecure) {
    throw new Error(
      `The runner's calls to ${url} would not be encrypted; reach it through a tunnel on loopback, or pass --insecure on a network that you trust.`,
    );
  }
  await host('runner', async () => {
    const [{ startRunner }, programs] = await Promise.all([loadRunner(), runnerPrograms()]);
    await useGit(await ensureProgram('git', { progress: remark }));
    const runner = await startRunner({ ...options, token, tags, programs, home: HOME });
    print({ url, home: HOME }, () => `The runner works for ${url}. Ctrl-C stops it.`);
    const stop = () => runner.stop().then(() => sayWhoIsStillAtWork('yardmaster runner start'));
    return { stop, failed: runner.failed };
  });
}

function runnerTable(runners: Runner[]): string {
  if (runners.length === 0) return 'No runner has enrolled; `yardmaster runner token` begins that.';
  const rows = runners.map(({ name, connected, advertisement: offer }) => [
    name,
    offer?.roundSlots,
    offer?.tags.join(','),
    offer?.programs.flatMap((program) => (program.problem ? [] : program.name)).join(','),
    connected ? (offer?.unavailable ?? 'connected') : 'not connected',
  ]);
  return table([['NAME', 'SLOTS', 'TAGS', 'PROGRAMS', 'STATE'], ...rows]);
}
