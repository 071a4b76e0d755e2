import { type Command, Option } from 'commander';
import {
  CardServiceDefinition,
  type CreateCardRequest,
  type MoveCardRequest,
} from '#contracts/board/v1/card_service';
import { client } from '../api/client.js';
import { confirming, YES } from '../input/confirmation.js';
import { readTextFile } from '../input/text-file.js';
import { maskOf, repeated } from '../input/values.js';
import { print } from '../terminal/output.js';
import { cardSummary } from './card.view.js';

const DESCRIPTION_LIMIT = 256 * 1024;
const OVERRIDE_WIP = ['--override-wip', 'exceed a WIP limit, on the record'] as const;
const WITH_DESCENDANTS = ['--with-descendants', 'take its open descendants along'] as const;

/** A `--no-` option gives the value false, which clears the field. */
interface FieldOptions {
  title?: string;
  type?: string;
  priority?: string;
  description?: string;
  descriptionFile?: string;
  criterion?: string[] | false;
  parent?: string | false;
  after?: string[] | false;
  tag?: string[] | false;
  assign?: string | false;
  assignPerson?: string;
  express?: boolean;
  preApproved?: boolean;
  base?: string | false;
}
type AddOptions = FieldOptions & Partial<Pick<CreateCardRequest, 'column' | 'overrideWip'>>;
type MoveOptions = Partial<MoveCardRequest> & { yes?: boolean };

const cards = () => client(CardServiceDefinition);

export function addWritingCommands(group: Command): void {
  withFields(group.command('add <key> <title>').description('add a card to a project'))
    .option('--column <slug>', 'the column in which it is born')
    .option(...OVERRIDE_WIP)
    .action(async (project: string, title: string, options: AddOptions) => {
      const { column, overrideWip } = options;
      const fields = withoutCleared(await fieldsOf({ ...options, title }));
      const request = { ...fields, project, column, overrideWip };
      print(await cards().createCard(request), cardSummary);
    });

  withFields(group.command('edit <card>').description('change a card; a list is replaced whole'))
    .option('--title <text>', 'the title')
    .option('--no-criterion', 'remove the criteria')
    .option('--no-parent', 'take it out of its parent')
    .option('--no-after', 'remove the dependencies')
    .option('--no-tag', 'remove the runner tags')
    .option('--no-assign', 'remove the assignee')
    .option('--no-express', 'remove the mark')
    .option('--no-pre-approved', 'remove the mark')
    .action(async (card: string, options: FieldOptions) => {
      const fields = await fieldsOf(options);
      const request = { card, fields: withoutCleared(fields), updateMask: maskOf(fields) };
      print(await cards().updateCard(request), cardSummary);
    });

  group
    .command('move <card> <slug>')
    .description('move a card to a column, or within its own')
    .option('--before <card>', 'the card above which it lands (default: at the bottom)')
    .option(...OVERRIDE_WIP)
    .option(...WITH_DESCENDANTS)
    .option(...YES)
    .action(async (card: string, column: string, options: MoveOptions) => {
      const move = (confirmed: boolean) =>
        cards().moveCard({ card, column, ...options, confirmed });
      print(await confirming(options, move), cardSummary);
    });

  group
    .command('archive <card>')
    .description('take a card that will not be done off the board')
    .option(...WITH_DESCENDANTS)
    .action(async (card: string, options: { withDescendants?: boolean }) => {
      print(await cards().archiveCard({ card, ...options }), cardSummary);
    });

  group
    .command('restore <card>')
    .description('bring an archived card back, with those that were archived along with it')
    .option(...OVERRIDE_WIP)
    .action(async (card: string, options: { overrideWip?: boolean }) => {
      print(await cards().restoreCard({ card, ...options }), cardSummary);
    });
}

function withFields(command: Command): Command {
  const file = new Option('--description-file <file>', 'read the description; - is standard input');
  const person = new Option('--assign-person <name>', 'assign it to a person');
  return command
    .option('--type <type>', 'epic, story, task, bug, chore or analysis')
    .option('--priority <priority>', 'urgent, high, normal or low')
    .option('--description <text>', 'the description, in Markdown')
    .addOption(file.conflicts('description'))
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', repeated)
    .option('--parent <card>', 'the card that it is part of')
    .option('--after <card>', 'a card that must be done first (repeatable)', repeated)
    .option('--tag <tag>', 'a tag that its runner needs (repeatable)', repeated)
    .option('--assign <agent>', 'assign it to an agent')
    .addOption(person.conflicts('assign'))
    .option('--express', 'let it skip the columns that allow that')
    .option('--pre-approved', 'let it merge once its reviews have passed')
    .option('--base <branch>', 'the branch that it merges into, as for a backport')
    .option('--no-base', "merge into the project's base branch");
}

async function fieldsOf(options: FieldOptions) {
  const { title, type, priority, parent, express, preApproved } = options;
  const { assign: agent, assignPerson: person, descriptionFile: file } = options;
  return {
    ...{ title, type, priority, parent, express, preApproved },
    description:
      file === undefined ? options.description : await readTextFile(file, DESCRIPTION_LIMIT),
    criteria: options.criterion,
    dependencies: options.after,
    tags: options.tag,
    baseBranch: options.base === false ? '' : options.base,
    assignee:
      agent === false ? agent : (agent ?? person) === undefined ? undefined : { agent, person },
  };
}

/** A field that the mask names and the message leaves unset is emptied. */
function withoutCleared<T extends object>(fields: T) {
  const kept = Object.entries(fields).filter(([, value]) => value !== false);
  return Object.fromEntries(kept) as { [Name in keyof T]?: Exclude<T[Name], false> };
}
