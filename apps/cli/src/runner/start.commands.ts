import type { Command } from 'commander';
import { resolve } from 'node:path';
import { ensureProgram } from '#embedded';
import { HOME } from '../home/files.js';
import { parseAddress } from '../input/address.js';
import { repeated, wholeNumber } from '../input/values.js';
import { host } from '../processes/host.js';
import { aborted, stopSignal } from '../processes/stop-signal.js';
import { print, remark } from '../terminal/output.js';
import { readableOption } from './readable-option.js';
import { loadRunner, reportRunningAgents, runnerPrograms, useGit } from './this-machine.js';

interface StartOptions {
  url?: string;
  token?: string;
  name?: string;
  tag?: string[];
  slots?: number;
  checkSlots?: number;
  readable?: string[];
  unsandboxed?: boolean;
  disposable?: boolean;
  ephemeral?: boolean;
  drainSeconds?: number;
  ca?: string;
  insecure?: boolean;
}

export function addStartCommand(group: Command): void {
  group
    .command('start')
    .description('run jobs on this machine, in the foreground; options override runner.json')
    .option('--url <host:port>', "the server's gRPC address")
    .option(
      '--token <token>',
      'from `runner token`, for the first start; or set YARDMASTER_ENROLMENT_TOKEN',
    )
    .option(
      '--name <name>',
      'what it enrols as (default: the host name); a name that is taken gets a number',
    )
    .option('--tag <tag>', 'a tag that it offers (repeatable)', repeated)
    .option('--slots <n>', 'how many agent rounds it runs at once', wholeNumber(0, 1000))
    .option('--check-slots <n>', 'how many checks it runs at once', wholeNumber(0, 1000))
    .addOption(readableOption())
    .option('--unsandboxed', 'where there is no sandbox, run jobs and have agents ask first')
    .option('--disposable', 'let agents work unattended even where there is no sandbox')
    .option(
      '--ephemeral',
      'its disk goes with it: after a drain, save all work and leave the fleet',
    )
    .option(
      '--drain-seconds <n>',
      'how long an ephemeral runner drains before it gives up its jobs',
      wholeNumber(0, 86_400),
    )
    .option('--ca <file>', "the authority that signed the server's certificate, as PEM", (path) =>
      resolve(path),
    )
    .option('--insecure', 'call another machine without TLS')
    .action(start);
}

async function start({ tag: tags, ...options }: StartOptions): Promise<void> {
  const { url, token = process.env.YARDMASTER_ENROLMENT_TOKEN } = options;
  if (url !== undefined) parseAddress(url, '--url');
  let drains = false;
  process.once('SIGTERM', () => (drains = true));
  await host('runner', async () => {
    const [{ startRunner }, programs] = await Promise.all([loadRunner(), runnerPrograms()]);
    await useGit(await ensureProgram('git', { progress: remark }));
    const runner = await startRunner({ ...options, token, tags, programs, home: HOME });
    if (runner.renamedTo) {
      remark(`Another runner has this name, so this one has enrolled as ${runner.renamedTo}.`);
    }
    print(
      { url: runner.url, home: HOME },
      () => `The runner works for ${runner.url}. Ctrl-C stops it, and SIGTERM drains it.`,
    );
    const stop = async () => {
      if (drains) {
        const drained = Promise.race([runner.drain(), aborted(stopSignal()), runner.failed]);
        remark('Draining: the runner leaves when its jobs have ended, or at a second signal.');
        await drained;
      }
      await runner.stop();
      await reportRunningAgents('yardmaster runner start');
    };
    return { stop, failed: runner.failed };
  });
}
