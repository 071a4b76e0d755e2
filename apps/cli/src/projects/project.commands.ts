import type { Command } from 'commander';
import { WorkServiceDefinition } from '#contracts/board/v1/card_service';
import {
  type CreateProjectRequest,
  type Project,
  ProjectServiceDefinition,
} from '#contracts/board/v1/project';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { allPages } from '#rpc';
import { client } from '../api/client.js';
import { cardSummary } from '../cards/card.view.js';
import { credentialOf, type ForgeOptions, withForge } from '../forge/forge.options.js';
import { maskOf, repeated, repository, wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { facts, table } from '../terminal/table.js';
import { paragraphs } from '../terminal/text.js';
import {
  addSpendingCommand,
  type BudgetOptions,
  changedBudgets,
  withBudgets,
} from './spending.commands.js';
import { budgetFacts } from './spending.view.js';

type SettingOptions = Partial<
  Pick<Project, 'name' | 'maxRounds' | 'autoMerge' | 'mergeUnchecked' | 'askFirst' | 'humanReview'>
> & {
  check?: string;
  setup?: string;
};
type SetOptions = SettingOptions & BudgetOptions & { tag?: string[] | false; stacking?: boolean };
type CreateOptions = SettingOptions &
  ForgeOptions &
  Partial<Pick<CreateProjectRequest, 'preset' | 'agentCommand'>> & { repo: string };

const projects = () => client(ProjectServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('project').description('create and configure projects');

  const create = group
    .command('create <key>')
    .description('create a project on a repository')
    .requiredOption('--repo <url|path>', 'the git repository', repository)
    .option('--preset <name>', 'the workflow: simple (the default), flow or team')
    .option('--agent-command <command>', 'make every agent this shell command');
  withForge(withSettings(create)).action(
    async (key: string, { repo, preset, agentCommand, ...options }: CreateOptions) => {
      const credential = await credentialOf(options);
      const forge = { kind: options.forge, apiUrl: options.apiUrl, credential };
      const request = {
        key,
        repository: repo,
        forge,
        preset,
        agentCommand,
        ...settingsOf(options),
      };
      print(await projects().createProject(request), created);
    },
  );

  group
    .command('sample')
    .description('create a sample project whose agent is a script, and needs no model')
    .action(async () => print(await projects().createSampleProject({}), created));

  group
    .command('list')
    .description('list your projects')
    .action(async () => {
      print(await allPages('projects', (page) => projects().listProjects(page)), (all) =>
        all.length === 0
          ? 'There are no projects; `yardmaster project create` makes one.'
          : table([['KEY', 'NAME'], ...all.map(({ key, name }) => [key, name])]),
      );
    });

  group
    .command('show <key>')
    .description("show a project's settings")
    .action(async (project: string) => {
      const settings = await projects().getProject({ project });
      const repository = await client(RepositoryServiceDefinition).getRepository({ project });
      print({ ...settings, repository }, () =>
        projectPage(settings, `${repository.url} (${repository.baseBranch})`),
      );
    });

  withBudgets(withSettings(group.command('set <key>').description("change a project's settings")))
    .option('--tag <tag>', 'the runner tags that every job needs (repeatable)', repeated)
    .option('--no-tag', 'need no runner tags')
    .option('--human-review', 'hold what reviewers approve until a person moves it')
    .option('--no-human-review', 'let what reviewers approve move on by itself')
    .option('--ask-first', 'have agents ask a person before each command and edit')
    .option('--no-ask-first', 'let agents work unattended in the sandbox')
    .option('--stacking', "let a card build on its dependency's finished, unmerged work")
    .option('--no-stacking', 'let a card wait until its dependencies have merged')
    .action(async (project: string, options: SetOptions) => {
      const { budgets, version } = await changedBudgets(project, options);
      const tags = options.tag === false ? [] : options.tag;
      const { askFirst, humanReview, stacking } = options;
      const settings = { ...settingsOf(options), askFirst, humanReview, stacking, tags, budgets };
      const updateMask = maskOf(settings);
      print(
        await projects().updateProject({ project, settings, updateMask, version }),
        projectPage,
      );
    });

  addSpendingCommand(group);

  group
    .command('plan <key> <goal>')
    .description('have the planner suggest cards for a goal')
    .action(async (project: string, goal: string) => {
      const request = { project, goal };
      print(await client(WorkServiceDefinition).planGoal(request), cardSummary);
    });
}

function withSettings(command: Command): Command {
  return command
    .option('--name <name>', 'what the project is called')
    .option('--setup <command>', 'prepares a fresh checkout')
    .option('--check <command>', 'exits 0 if the work is good')
    .option('--auto-merge', 'merge green work without asking')
    .option('--no-auto-merge', 'merge only when an approver says so')
    .option('--merge-unchecked', 'let work merge by itself although there is no check')
    .option('--no-merge-unchecked', 'never merge unchecked work without asking')
    .option('--max-rounds <n>', 'how many rounds run at once', wholeNumber(1));
}

function settingsOf({ name, setup, check, maxRounds, autoMerge, mergeUnchecked }: SettingOptions) {
  return { name, setupCommand: setup, checkCommand: check, maxRounds, autoMerge, mergeUnchecked };
}

function created(project: Project): string {
  const next = project.sample
    ? `Its agent is a script. See its cards with \`yardmaster card list ${project.key}\`.`
    : `Add a card with \`yardmaster card add ${project.key} TITLE\`.`;
  return paragraphs(projectPage(project), next);
}

function projectPage(project: Project, repository?: string): string {
  const unchecked = project.mergeUnchecked ? ', even with no check' : '';
  return facts({
    Project: project.name === project.key ? project.key : `${project.key} (${project.name})`,
    Repository: repository,
    'Set-up': project.setupCommand || 'none',
    Check: project.checkCommand || 'none',
    'Auto-merge': project.autoMerge ? `on${unchecked}` : 'off',
    'Human review': project.humanReview ? 'on' : 'off',
    'Ask first': project.askFirst ? 'on' : 'off',
    Stacking: project.stacking ? 'on' : 'off',
    'Rounds at once': project.maxRounds,
    'Runner tags': project.tags.join(', '),
    ...budgetFacts(project.budgets),
  });
}
