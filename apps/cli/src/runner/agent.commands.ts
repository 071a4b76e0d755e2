import type { Command } from 'commander';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { type Scorecard, ScorecardServiceDefinition } from '#contracts/review/v1/scorecard';
import { client } from '../api/client.js';
import { HOME } from '../home/files.js';
import { readSecret } from '../input/secret.js';
import { dollars } from '../spending/spending.view.js';
import { print, remark } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { plural } from '../terminal/text.js';
import { loadRunner } from './this-machine.js';

const AS = [
  '--as <name>',
  'the variable that the key stands for, or its provider in opencode',
] as const;

export function addAgentCommands(program: Command): void {
  const group = program
    .command('agent')
    .description("install agent programs, sign them in, and see agents' scorecards");

  group
    .command('scorecard <key>')
    .description("show how each of a project's agents has done")
    .action(async (project: string) => {
      // Only the board can tell a project that does not exist from one that has had no round.
      await client(ProjectServiceDefinition).getProject({ project });
      const { scorecards } = await client(ScorecardServiceDefinition).listScorecards({ project });
      print(scorecards, scorecardTable);
    });

  group
    .command('install <program>')
    .description("install claude, codex, gemini or opencode into the runner's folder")
    .action(async (name: string) => {
      const { installAgent } = await loadRunner();
      await installAgent(HOME, name, { progress: remark });
      print(
        { program: name },
        () => `Installed ${name}. \`yardmaster agent login ${name}\` gives it a key.`,
      );
    });

  addSignInCommands(group);
}

function addSignInCommands(group: Command): void {
  group
    .command('login <program>')
    .description("store a key or a long-lived token for this machine's runner")
    .option(...AS)
    .addHelpText('after', '\nThe key is read from a hidden prompt, or from standard input.')
    .allowExcessArguments()
    .action(async (program: string, options: { as?: string }, { args }: Command) => {
      if (args.length > 1) {
        throw new Error(
          "A key in an argument stays in the shell's history; leave it out, and paste it at the prompt or pipe it in.",
        );
      }
      const { logIn } = await loadRunner();
      const what = program === 'claude' ? 'API key, or token from `claude setup-token`' : 'API key';
      const read = () => readSecret(`${what} (hidden): `);
      const name = await logIn(HOME, program, { name: options.as, read });
      print(
        { program, name },
        () => `Stored the key for ${program} as ${name}. The next round uses it.`,
      );
    });

  group
    .command('logout <program>')
    .description('remove the keys that `agent login` stored; rounds that have started keep them')
    .option(...AS)
    .action(async (program: string, options: { as?: string }) => {
      const removed = (await loadRunner()).logOut(HOME, program, options.as);
      print({ program, removed }, () =>
        removed
          ? `Removed the key stored for ${program}.`
          : `No such key is stored for ${program}.`,
      );
    });

  group
    .command('list')
    .description('list the agent programs, and the sign-ins of a runner started from this shell')
    .action(async () => {
      print((await loadRunner()).listAgentPrograms(HOME), (programs) =>
        listTable(programs, {
          PROGRAM: ({ name }) => name,
          USES: ({ signInSource }) => signInSource ?? '-',
          STATE: ({ problem, signInHint }) => problem ?? signInHint ?? 'Ready.',
        }),
      );
    });
}

function scorecardTable(scorecards: Scorecard[]): string {
  if (scorecards.length === 0) return 'No agent has had a round yet.';
  return listTable(scorecards, {
    AGENT: (score) => score.agent,
    ROUNDS: (score) => score.rounds,
    'FIRST-TIME PASSES': (score) =>
      score.judgedCards > 0 ? `${score.firstTimePasses} of ${score.judgedCards}` : '-',
    'SENT BACK': (score) => score.rejectionsReceived,
    APPROVED: (score) => score.approvalsGiven,
    REJECTED: (score) => score.rejectionsGiven,
    OVERTURNED: (score) => score.overturnedApprovals,
    COST: costText,
  });
}

function costText({ costUsd, roundsOfUnknownCost: unknown }: Scorecard): string {
  if (costUsd === undefined) return 'unknown';
  return `${dollars(costUsd)}${unknown > 0 ? ` and ${plural(unknown, 'round')} unknown` : ''}`;
}
