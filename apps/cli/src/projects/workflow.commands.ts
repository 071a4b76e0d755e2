import { type Command, InvalidArgumentError } from 'commander';
import { readFile } from 'node:fs/promises';
import {
  type CheckWorkflowResponse,
  type Problem,
  WorkflowServiceDefinition,
} from '#contracts/board/v1/workflow';
import { packagePath } from '#installation';
import { readWorkflowFile, WORKFLOW_FILE_LIMIT } from '#workflow';
import { client } from '../api/client.js';
import { readTextFile } from '../input/text-file.js';
import { print, wantsJson } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { oneLine, paragraphs, plural } from '../terminal/text.js';

type Successors = Record<string, string>;
interface Options {
  project?: string;
  dryRun?: boolean;
  moveCards?: Successors;
}

const MOVE_CARDS = [
  '--move-cards <old=new>',
  'where the cards of a removed column go (repeatable)',
  successor,
] as const;

const workflows = () => client(WorkflowServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('workflow').description("keep a project's workflow as a file");

  group
    .command('export <key>')
    .description("print a project's workflow as YAML")
    .action(async (project: string) => {
      print(await workflows().getWorkflow({ project }), ({ yaml }) => yaml);
    });

  group
    .command('check <file>')
    .description('check a workflow file; this needs no server')
    .option('--project <key>', "also say what it would do to this project's cards")
    .option(...MOVE_CARDS)
    .action(async (file: string, { project, moveCards }: Options) => {
      const yaml = await readTextFile(file, WORKFLOW_FILE_LIMIT);
      if (project !== undefined) {
        const proposal = { yaml, successors: moveCards };
        return printDryRun(file, await workflows().checkWorkflow({ project, proposal }));
      }
      refuseProblems(file, problemsOf(yaml));
      print({ problems: [] }, () => `${file} is a valid workflow.`);
    });

  group
    .command('apply <key> <file>')
    .description("replace a project's workflow")
    .option('--dry-run', 'say what would happen to the cards, and change nothing')
    .option(...MOVE_CARDS)
    .action(async (project: string, file: string, { dryRun, moveCards }: Options) => {
      const yaml = await readTextFile(file, WORKFLOW_FILE_LIMIT);
      const request = { project, proposal: { yaml, successors: moveCards } };
      if (dryRun) return printDryRun(file, await workflows().checkWorkflow(request));
      // The server's refusal is one sentence, which has no room for every problem and its line.
      refuseProblems(file, problemsOf(yaml));
      print(await workflows().applyWorkflow(request), () => `${project} now follows ${file}.`);
    });

  group
    .command('schema')
    .description('print the JSON Schema of a workflow file')
    .action(async () => {
      const schema = await readFile(packagePath('libs/workflow/workflow.schema.json'), 'utf8');
      print(JSON.parse(schema), () => schema);
    });
}

function successor(pair: string, earlier: Successors = {}): Successors {
  const [, from, to] = /^([^=]+)=([^=]+)$/.exec(pair) ?? [];
  if (!from || !to) throw new InvalidArgumentError('it must be two column slugs, as OLD=NEW');
  return { ...earlier, [from]: to };
}

function problemsOf(yaml: string): Problem[] {
  const result = readWorkflowFile(yaml);
  if (!('problems' in result)) return [];
  return result.problems.map((problem) => ({ ...problem, path: problem.path.join('.') }));
}

/** Prints all the problems as the command's result, then throws an error that names the first. */
function refuseProblems(file: string, problems: Problem[]): void {
  const lines = problems.map(
    ({ line, message }) => `${file}${line === undefined ? '' : `:${line}`}: ${oneLine(message)}`,
  );
  if (lines.length === 0) return;
  if (lines.length > 1 || wantsJson()) print({ problems }, () => lines.join('\n'));
  const more = lines.length > 1 ? ` (the first of ${plural(lines.length, 'problem')})` : '';
  throw new Error(`${lines[0]}${more}`);
}

function printDryRun(file: string, response: CheckWorkflowResponse): void {
  refuseProblems(file, response.problems);
  print(response, ({ effects, moreEffects }) =>
    paragraphs(
      `${file} is a valid workflow. Applied now, it would ${effects.length > 0 ? 'do this:' : 'start and move nothing.'}`,
      table(effects.map(({ card, message, title }) => [card, message, title])),
      moreEffects && `These are only the first ${effects.length}.`,
    ),
  );
}
