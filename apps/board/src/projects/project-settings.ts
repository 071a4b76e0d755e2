import { readFile } from 'node:fs/promises';
import type { Budgets as BudgetsMessage, Project } from '#contracts/board/v1/project';
import { packagePath } from '#installation';
import {
  branchTemplateProblem,
  type Budgets,
  messageTemplateProblem,
  normalTemplate,
  readWorkflowFile,
  type Workflow,
} from '#workflow';
import { checkIsText, readChoice, readTags } from '../requests/input.js';
import { invalid, overLimit } from '../requests/refusals.js';

const LONGEST_NAME = 100;
const LONGEST_COMMAND = 8192;
const MOST_ROUNDS = 10_000;
const PRESETS = ['simple', 'flow', 'team'];

export const SETTINGS = [
  'name',
  'setupCommand',
  'checkCommand',
  'maxRounds',
  'autoMerge',
  'mergeUnchecked',
  'humanReview',
  'askFirst',
  'stacking',
  'budgets',
  'tags',
  'branchTemplate',
  'messageTemplate',
] as const;

export type ProjectSettings = Pick<Project, (typeof SETTINGS)[number]>;

export function readProjectKey(given: string): string {
  if (/^[a-z]{1,10}$/i.test(given)) return given.toUpperCase();
  throw invalid(`"${given}" cannot be a project's key; use one to ten letters, such as SHOP.`);
}

export function readCommand(given: string): string {
  checkIsText(given, 'A command');
  if (given.length <= LONGEST_COMMAND) return given.replaceAll('\r\n', '\n').trim();
  throw overLimit(
    `A command has at most ${LONGEST_COMMAND} characters; put it in a script in the repository.`,
  );
}

function readTemplate(given: string, problemOf: (template: string) => string | undefined): string {
  const template = normalTemplate(given);
  const problem = problemOf(template);
  if (problem) throw invalid(problem);
  return template;
}

export const readBranchTemplate = (given: string) => readTemplate(given, branchTemplateProblem);

export function readSettings(given: ProjectSettings) {
  const { maxRounds, autoMerge, mergeUnchecked, humanReview, askFirst, stacking } = given;
  const name = given.name.replace(/\s+/g, ' ').trim();
  if (!name || name.length > LONGEST_NAME)
    throw invalid(`A project's name has 1 to ${LONGEST_NAME} characters.`);
  if (maxRounds < 1 || maxRounds > MOST_ROUNDS) {
    throw invalid(`A project runs 1 to ${MOST_ROUNDS} rounds at once, not ${maxRounds}.`);
  }
  return {
    ...{ name, maxRounds, autoMerge, mergeUnchecked, humanReview, askFirst, stacking },
    setupCommand: readCommand(given.setupCommand),
    checkCommand: readCommand(given.checkCommand),
    budgets: readBudgets(given.budgets),
    tags: readTags(given.tags),
    branchTemplate: readBranchTemplate(given.branchTemplate),
    messageTemplate: readTemplate(given.messageTemplate, messageTemplateProblem),
  };
}

function readBudgets(given: BudgetsMessage | undefined): Budgets {
  const { period = '', ...amounts } = given ?? {};
  const wrong = Object.values<number | undefined>(amounts).find(
    (amount) => amount !== undefined && !(amount >= 0 && Number.isFinite(amount)),
  );
  if (wrong !== undefined) throw invalid(`A budget is a number from 0 up, not ${wrong}.`);
  return { ...amounts, period: readChoice(period || 'month', 'period', ['day', 'month']) };
}

/** With an `agentCommand`, every agent of the preset is that shell command. */
export async function presetWorkflow(preset: string, agentCommand: string): Promise<Workflow> {
  const name = readChoice(preset || 'simple', 'preset', PRESETS);
  const file = readWorkflowFile(
    await readFile(packagePath('libs/workflow/presets', `${name}.yaml`), 'utf8'),
  );
  if (!('workflow' in file))
    throw new Error(`The preset ${name} is broken: ${file.problems[0]?.message}`);
  if (!agentCommand.trim()) return file.workflow;
  const agents = file.workflow.agents.map((agent) => ({
    ...agent,
    program: 'command',
    command: agentCommand,
  }));
  return { ...file.workflow, agents };
}
