import type { Command } from 'commander';
import { WorkServiceDefinition } from '#contracts/board/v1/card_service';
import {
  type CreateProjectRequest,
  type Project,
  ProjectServiceDefinition,
} from '#contracts/board/v1/project';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { cardSummary } from '../cards/card.view.js';
import {
  type ConventionOptions,
  conventionsOf,
  withConventions,
} from '../forge/convention-options.js';
import { credentialOf, type ForgeOptions, withForge } from '../forge/forge-options.js';
import { hasAny, maskOf, repeated, repository, wholeNumber } from '../input/values.js';
import {
  addSpendingCommand,
  type BudgetOptions,
  changedBudgets,
  withBudgets,
} from '../spending/spending.commands.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import {
  type EnvironmentOptions,
  environmentChangeOf,
  newEnvironmentOf,
  withEnvironment,
  withEnvironmentRemovals,
} from './environment-options.js';
import { remarkOnEnvironment } from './environment.view.js';
import { createdPage, projectPage } from './project.view.js';
import { addRemoveCommand } from './remove.commands.js';
import { addTryCommand } from './try.commands.js';

type SettingOptions = Partial<
  Pick<Project, 'name' | 'maxRounds' | 'autoMerge' | 'mergeUnchecked' | 'askFirst' | 'humanReview'>
> &
  ConventionOptions &
  EnvironmentOptions & {
    branchTemplate?: string;
    messageTemplate?: string;
    check?: string;
    setup?: string;
  };
type SetOptions = SettingOptions & BudgetOptions & { tag?: string[] | false; stacking?: boolean };
type CreateOptions = SettingOptions &
  ForgeOptions &
  Partial<Pick<CreateProjectRequest, 'preset' | 'agentCommand'>> & { repo: string };

const projects = () => client(ProjectServiceDefinition);
const forges = () => client(ForgeServiceDefinition);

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
      const { settings: conventions, signingKey } = await conventionsOf(options);
      const request = {
        ...conventions,
        signingKey,
        key,
        repository: repo,
        forge,
        preset,
        agentCommand,
        environment: await newEnvironmentOf(options),
        ...settingsOf(options),
      };
      const project = await projects().createProject(request);
      const connected = await forges().getForgeSettings({ project: project.key });
      print(project, () => createdPage(project, connected));
      await remarkOnEnvironment(project, request.environment);
    },
  );

  group
    .command('sample')
    .description('create a sample project whose agent is a script, and needs no model')
    .action(async () => print(await projects().createSampleProject({}), createdPage));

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
      const forge = await forges().getForgeSettings({ project });
      print({ ...settings, repository, forge }, () => projectPage(settings, forge));
    });

  const set = group.command('set <key>').description("change a project's settings");
  withBudgets(withEnvironmentRemovals(withSettings(set)))
    .option('--tag <tag>', 'the runner tags that every job needs (repeatable)', repeated)
    .option('--no-tag', 'need no runner tags')
    .option('--human-review', 'hold what reviewers approve until a person moves it')
    .option('--no-human-review', 'let what reviewers approve move on by itself')
    .option('--ask-first', 'have agents ask a person before each command and edit')
    .option('--no-ask-first', 'let agents work unattended in the sandbox')
    .option('--stacking', "let a card build on its dependency's finished, unmerged work")
    .option('--no-stacking', 'let a card wait until its dependencies have merged')
    .action(setProject);

  group
    .command('clear-installs <key>')
    .description("have runners forget the project's kept installs, and install again")
    .action(async (project: string) => {
      print(await projects().clearInstalls({ project }), ({ key, environment }) =>
        environment?.installCommand
          ? `The kept installs of ${key} are cleared; its next job on each runner installs again.`
          : `${key} has no install command, so nothing is kept for it.`,
      );
    });

  addTryCommand(group);
  addRemoveCommand(group);
  addSpendingCommand(group);

  group
    .command('plan <key> <goal>')
    .description('have the planner suggest cards for a goal')
    .action(async (project: string, goal: string) => {
      const request = { project, goal };
      print(await client(WorkServiceDefinition).planGoal(request), cardSummary);
    });
}

/** The board and the release service each keep some settings. Both validate before either saves. */
async function setProject(project: string, options: SetOptions): Promise<void> {
  const { budgets, version } = await changedBudgets(project, options);
  const tags = options.tag === false ? [] : options.tag;
  const { askFirst, humanReview, stacking } = options;
  const settings = { ...settingsOf(options), askFirst, humanReview, stacking, tags, budgets };
  const { environment, paths, environmentEdit } = await environmentChangeOf(options);
  const changesEnvironment = paths.length > 0 || environmentEdit !== undefined;
  const changesBoard = changesEnvironment || hasAny(settings);
  const update = (validateOnly: boolean) =>
    projects().updateProject({
      project,
      settings: { ...settings, environment },
      updateMask: changesEnvironment && !hasAny(settings) ? paths : [...maskOf(settings), ...paths],
      environmentEdit,
      version,
      validateOnly,
    });
  const conventions = await conventionsOf(options);
  if (!hasAny(conventions.settings)) {
    const saved = await update(false);
    print(saved, projectPage);
    return remarkOnEnvironment(saved, environmentEdit?.add);
  }

  if (changesBoard) await update(true);
  const updateMask = maskOf(conventions.settings);
  const forge = await forges().updateForgeSettings({ project, ...conventions, updateMask });
  const saved = await (changesBoard ? update(false) : projects().getProject({ project }));
  print({ ...saved, forge }, () => projectPage(saved, forge));
  await remarkOnEnvironment(saved, environmentEdit?.add);
}

function withSettings(command: Command): Command {
  return withEnvironment(withConventions(command))
    .option('--name <name>', 'what the project is called')
    .option('--setup <command>', 'prepares a fresh checkout')
    .option('--check <command>', 'exits 0 if the work is good')
    .option('--auto-merge', 'merge green work without asking')
    .option('--no-auto-merge', 'merge only when an approver says so')
    .option('--merge-unchecked', 'let work merge by itself although there is no check')
    .option('--no-merge-unchecked', 'never merge unchecked work without asking')
    .option('--max-rounds <n>', 'how many rounds run at once', wholeNumber(1))
    .option('--branch-template <template>', "names cards' branches (default: card/{id}-{slug})")
    .option('--message-template <template>', 'for commit messages (default: {key}: {title})');
}

function settingsOf(options: SettingOptions) {
  const { name, maxRounds, autoMerge, mergeUnchecked, branchTemplate, messageTemplate } = options;
  return {
    ...{ name, maxRounds, autoMerge, mergeUnchecked, branchTemplate, messageTemplate },
    setupCommand: options.setup,
    checkCommand: options.check,
  };
}
