import { type Command, Option } from 'commander';
import {
  CardServiceDefinition,
  ConversationServiceDefinition,
} from '#contracts/board/v1/card_service';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import {
  ReportCommentServiceDefinition,
  ReportServiceDefinition,
} from '#contracts/review/v1/report';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { print, wantsJson } from '../terminal/output.js';
import { type LogOptions, printLog } from './card-log.js';
import type { Outcome } from './card-status.js';
import type { WatchOptions } from './card-watch.js';
import { cardPage, cardTable, historyPage } from './card.view.js';
import { checksPage, diffPage } from './pull-request.view.js';

interface ListOptions {
  column?: string;
  archived?: boolean;
  search?: string;
  parent?: string;
  type?: string[];
  priority?: string[];
  assignee?: string[];
  tag?: string[];
  epic?: string[];
  state?: string[];
}

/** Exit code 1 is left for a refusal, as in every command. */
const WATCH_EXIT_CODES: Record<Outcome, number> = { done: 0, needs_person: 2, archived: 3 };

const list = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',')];

const cards = () => client(CardServiceDefinition);
const pullRequests = () => client(PullRequestServiceDefinition);

export function addReadingCommands(group: Command): void {
  group
    .command('list <key>')
    .description("list a project's cards in the order of the board")
    .option('--column <slug>', 'only those in this column')
    .option('--parent <card>', "only this card's children")
    .option('--search <words>', "a card's key, or words of its title, description or comments")
    .option('--type <types>', 'only these types, such as bug,chore', list)
    .option('--priority <priorities>', 'only these priorities', list)
    .option('--assignee <names>', 'only those of these agents or people, "me" or "none"', list)
    .option('--tag <tags>', 'only those with one of these runner tags', list)
    .option('--epic <cards>', 'only these epics and their cards, or "none"', list)
    .option('--state <states>', 'only those in a state: running, waiting or needs_person', list)
    .option('--archived', 'list the archive instead')
    .action(async (project: string, options: ListOptions) => {
      const { search, type, priority, assignee, tag, epic, state, ...where } = options;
      const filter = {
        types: type,
        priorities: priority,
        assignees: assignee,
        tags: tag,
        epics: epic,
        states: state,
      };
      const request = { project, query: search, filter, ...where };
      print(
        await allPages('cards', (page) => cards().listCards({ ...request, ...page })),
        cardTable,
      );
    });

  group
    .command('show <card>')
    .description('show a card, its rounds and what it waits for')
    .action(async (card: string) => print(await cards().getCard({ card }), cardPage));

  group
    .command('log <card>')
    .description("print the transcripts of the card's rounds")
    .option('-f, --follow', 'go on until no round is queued or running')
    .option('--round <n>', 'only this round', wholeNumber(1))
    .addOption(
      new Option('--check <id>', "a check's output instead").conflicts(['round', 'follow']),
    )
    .action((card: string, options: LogOptions) => printLog(card, options));

  group
    .command('history <card>')
    .description('list all that was said and has happened')
    .action(async (card: string) => {
      const conversation = client(ConversationServiceDefinition);
      const entries = await allPages('entries', (page) =>
        conversation.listHistory({ card, ...page }),
      );
      print(entries, historyPage);
    });

  group
    .command('diff <card>')
    .description("show what the card's pull request changes")
    .option('--pull-request <n>', 'an earlier pull request', wholeNumber(1))
    .action(async (card: string, { pullRequest }: { pullRequest?: number }) => {
      print(await pullRequests().getDiff({ card, number: pullRequest }), diffPage);
    });

  group
    .command('checks <card>')
    .description("show the card's pull requests and their checks")
    .action(async (card: string) => {
      // The release service cannot tell a card that does not exist from one with no pull request.
      await cards().getCard({ card });
      print((await pullRequests().listPullRequests({ card })).pullRequests, checksPage);
    });

  group
    .command('watch <card>')
    .description("follow a card's moves, what it waits for and its transcript, until it is done")
    .option('--wait', 'also end when it needs a person; exits 0 done, 2 needs a person, 3 archived')
    .option('--no-transcript', 'leave out what the agents say and do')
    .action(async (card: string, options: WatchOptions) => {
      const { CardWatch } = await import('./card-watch.js');
      const { JsonWatch, TextWatch } = await import('./watch.view.js');
      const view = wantsJson() ? new JsonWatch() : new TextWatch();
      const outcome = await new CardWatch(view, options).run(card);
      if (outcome) process.exitCode = WATCH_EXIT_CODES[outcome];
    });

  group
    .command('report <card>')
    .description("print an analysis's report as HTML; with --json, its comments too")
    .option('--version <n>', 'an earlier version, from 1', wholeNumber(1))
    .action(async (card: string, { version }: { version?: number }) => {
      const report = await client(ReportServiceDefinition).getReport({ card, version });
      const { comments } = await client(ReportCommentServiceDefinition).listReportComments({
        card,
      });
      print(
        { ...report, comments },
        ({ html }) => `<!doctype html>\n<meta charset="utf-8">\n${html}`,
      );
    });
}
