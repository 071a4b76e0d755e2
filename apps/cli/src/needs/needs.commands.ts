import type { Command } from 'commander';
import type { Need } from '#contracts/board/v1/card';
import { type ListNeedsResponse, NeedServiceDefinition } from '#contracts/board/v1/need';
import { client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';

export function addCommands(program: Command): void {
  program
    .command('needs')
    .description('list the questions, approvals, reviews and parked cards that wait for you')
    .option('--project <key>', "only this project's")
    .option('--limit <n>', 'how many, the oldest first', wholeNumber(1, 500), 50)
    .action(async ({ project, limit }: { project?: string; limit: number }) => {
      const request = { onlyProject: project, pageSize: limit };
      print(await client(NeedServiceDefinition).listNeeds(request), needsText);
    });
}

function needsText({ needs, totalSize }: ListNeedsResponse): string {
  if (totalSize === 0) return 'Nothing needs you.';
  const rows = needs.flatMap(({ need, since }) =>
    need ? [[need.card, since ?? '', `${need.title} · ${needText(need)}`]] : [],
  );
  const more = totalSize - needs.length;
  const list = table([['CARD', 'SINCE', 'NEED'], ...rows]).trimEnd();
  return more > 0 ? `${list}\n${more} more; raise --limit, or name a --project.` : list;
}

function needText({ question, message }: Need): string {
  if (!question) return message;
  return `${question.kind === 'approval' ? 'Asks for permission' : 'Asks'}: ${question.text}`;
}
