import type { Command } from 'commander';
import { type Event, EventServiceDefinition } from '#contracts/board/v1/event';
import { resumable } from '#rpc';
import { client } from '../api/client.js';
import { repeated } from '../input/values.js';
import { drained, stdoutClosed, wantsJson, write } from '../terminal/output.js';
import { oneLine, truncate } from '../terminal/text.js';
import { localTime } from '../terminal/time.js';
import { addWebhookCommands } from './webhook.commands.js';

const LONGEST_TEXT = 200;

interface Options {
  follow?: boolean;
  after?: string;
  type?: string[];
}

export function addCommands(program: Command): void {
  program
    .command('events <key>')
    .description("print what has happened to a project's cards, one event a line")
    .option('-f, --follow', 'go on with new events, across restarts of the server')
    .option('--after <cursor>', 'begin after this event, or after "now"')
    .option('--type <type>', 'only this type, such as card.moved (repeatable)', repeated)
    .action(async (project: string, options: Options) => {
      for await (const event of read(project, options)) {
        write(`${wantsJson() ? JSON.stringify(event) : lineOf(event)}\n`);
        await drained();
        if (stdoutClosed.aborted) return;
      }
    });

  addWebhookCommands(program);
}

async function* read(project: string, { follow, after = '', type: types }: Options) {
  const events = client(EventServiceDefinition);
  // Also when following, so that a server that is not there at the start is refused at once.
  for (let more = true; more;) {
    const page = await events.listEvents({ project, types, after });
    yield* page.events;
    after = page.cursor;
    more = page.nextPageToken !== '';
  }
  if (!follow) return;
  const open = (last = after) =>
    events.watchEvents({ project, types, after: last }, { signal: stdoutClosed });
  for await (const { event } of resumable(open, ({ cursor }) => cursor, stdoutClosed)) {
    if (event) yield event;
  }
}

function lineOf({ cursor, time, card, type, author, text }: Event): string {
  const said = oneLine(`${author?.name}: ${truncate(text, LONGEST_TEXT)}`);
  return [cursor.padEnd(14), localTime(time), card.padEnd(7), type.padEnd(20), said].join('  ');
}
