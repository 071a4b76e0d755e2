import { type Command, InvalidArgumentError } from 'commander';
import { type AuditEntry, AuditServiceDefinition } from '#contracts/gateway/v1/audit';
import { projectOfCard } from '#names';
import { client } from '../api/client.js';
import { duration, wholeNumber } from '../input/values.js';
import { drained, hint, print, stdoutClosed, write } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { truncate } from '../terminal/text.js';
import { localTime } from '../terminal/time.js';

const audit = () => client(AuditServiceDefinition);

const WIDEST_DETAIL = 80;

interface Options {
  project?: string;
  card?: string;
  actor?: string;
  action?: string;
  outcome?: string;
  since?: Date;
  until?: Date;
  limit: number;
  export?: string;
}

export function addCommands(program: Command): void {
  program
    .command('audit')
    .description('search the log of changes and of who made them')
    .argument('[text...]', 'words that stand together in an entry')
    .option('--project <key>', "only this project's (default: all, which takes an admin)")
    .option('--card <card>', "only this card's")
    .option('--actor <name>', 'a person, key or runner, by name or id')
    .option('--action <text>', 'part of the name of an RPC, such as MoveCard')
    .option('--outcome <outcome>', 'done, refused or unknown')
    .option('--since <time>', 'such as 12h, 7d, 2027-01-31 or 2027-01-31T09:00Z', parseTime)
    .option('--until <time>', 'only before this', parseTime)
    .option('--limit <n>', 'how many of the newest to show', wholeNumber(1, 500), 50)
    .option('--export <format>', 'print every match, as jsonl or csv')
    .action(async (words: string[], options: Options) => {
      const { card, since: startTime, until: endTime } = options;
      const project = options.project ?? (card && projectOfCard(card));
      const search = { project, filter: { ...options, startTime, endTime, text: words.join(' ') } };
      if (options.export !== undefined) {
        const request = { ...search, format: options.export };
        for await (const { text } of audit().exportAuditEntries(request, {
          signal: stdoutClosed,
        })) {
          write(text);
          await drained();
        }
        return;
      }
      const page = await audit().listAuditEntries({ ...search, pageSize: options.limit });
      print(page.entries, entryTable);
      if (page.nextPageToken) hint('There are older entries; --export prints all.');
    });
}

/** Parses an age or a date. A date with no time means local midnight. */
function parseTime(text: string): Date {
  if (/^\d+ ?[a-z]$/i.test(text)) return new Date(Date.now() - duration(text) * 1000);
  const day = /^\d{4}-\d\d-\d\d/.exec(text)?.[0];
  const time = new Date(text === day ? `${day}T00:00` : text);
  if (day && !Number.isNaN(time.getTime())) return time;
  throw new InvalidArgumentError('it must be an age or a date, such as 7d or 2027-01-31T09:00Z');
}

function entryTable(entries: AuditEntry[]): string {
  if (entries.length === 0) return 'No entry matches.';
  return listTable(entries, {
    TIME: (entry) => localTime(entry.time),
    WHO: (entry) => `${entry.actorKind} ${entry.actorName}`,
    VIA: (entry) => entry.via,
    ACTION: (entry) => entry.action.split('/').at(-1),
    ON: (entry) => [entry.card || entry.project, entry.target].filter(Boolean).join(': '),
    OUTCOME: (entry) => entry.outcome,
    DETAIL: (entry) =>
      truncate(entry.outcome === 'refused' ? entry.result : entry.request, WIDEST_DETAIL),
  });
}
