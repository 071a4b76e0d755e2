import type { Command } from 'commander';
import {
  OverviewServiceDefinition,
  type QueuedJob,
  RunnerWork,
} from '#contracts/dispatcher/v1/overview';
import { FleetServiceDefinition, type Runner } from '#contracts/fleet/v1/fleet';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { listTable, table } from '../terminal/table.js';
import { localTime } from '../terminal/time.js';

type RunnerWithWork = Runner & { work: RunnerWork };

const fleet = () => client(FleetServiceDefinition);
const overview = () => client(OverviewServiceDefinition);

export function addFleetCommands(group: Command): void {
  group
    .command('list')
    .description('list the runners and their work')
    .action(async () => print(await readRunners(), runnerTable));

  group
    .command('queue')
    .description('list the queued jobs, and why each waits')
    .action(async () => {
      print(await allPages('jobs', (page) => overview().listQueue(page)), queueTable);
    });

  group
    .command('drain <runner>')
    .description('give a runner, by name or id, no new job')
    .option('--undo', 'let it take jobs again')
    .action(async (runner: string, { undo }: { undo?: boolean }) => {
      print(await fleet().drainRunner({ runner, undo }), ({ name }) =>
        undo ? `${name} takes jobs again.` : `${name} finishes its jobs and takes no new one.`,
      );
    });

  group
    .command('revoke <runner>')
    .description('remove a runner, by name or id, from the fleet at once')
    .action(async (runner: string) => {
      const revoked = await fleet().revokeRunner({ runner });
      print(revoked, ({ name }) => `${name} is revoked, and its jobs go to other runners.`);
    });
}

async function readRunners(): Promise<RunnerWithWork[]> {
  const runners = await allPages('runners', (page) => fleet().listRunners(page));
  const busy = new Map((await overview().listWork({})).runners.map((each) => [each.runner, each]));
  return runners.map((runner) => ({
    ...runner,
    work: busy.get(runner.id) ?? RunnerWork.create({ runner: runner.id }),
  }));
}

function runnerTable(runners: RunnerWithWork[]): string {
  if (runners.length === 0) return 'No runner has enrolled; `yardmaster runner token` begins that.';
  return listTable(runners, {
    NAME: ({ name }) => name,
    ID: ({ id }) => id,
    VERSION: ({ advertisement: offer }) => offer?.version,
    ROUNDS: ({ work, advertisement: offer }) => offer && `${work.rounds}/${offer.roundSlots}`,
    CHECKS: ({ work, advertisement: offer }) => offer && `${work.checks}/${offer.checkSlots}`,
    DEMOS: ({ work, advertisement: offer }) =>
      offer && (offer.cannotRecord ? 'cannot' : `${work.demos}/${offer.demoSlots}`),
    WORK: ({ work }) => work.jobs.map(({ card }) => card).join(','),
    TAGS: ({ advertisement: offer }) => offer?.tags.join(','),
    PROGRAMS: ({ advertisement: offer }) =>
      offer?.programs
        .flatMap((program) => (program.problem || program.needsSignIn ? [] : program.name))
        .join(','),
    STATE: stateOf,
  });
}

function stateOf({ connected, draining, changeTime, advertisement, work }: RunnerWithWork): string {
  if (!connected)
    return `${draining ? 'drained, ' : ''}not connected since ${localTime(changeTime)}`;
  if (draining) return work.rounds + work.checks + work.demos > 0 ? 'draining' : 'drained';
  return advertisement?.unavailable ?? 'connected';
}

function queueTable(jobs: QueuedJob[]): string {
  if (jobs.length === 0) return 'No job is waiting.';
  const rows = jobs.map(({ card, kind, place, message }) => [card, kind, place, message]);
  return table([['CARD', 'KIND', 'PLACE', 'WHY IT WAITS'], ...rows]);
}
